import { stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { UserError } from '../model/problems';
import { perfDashResults } from '../perfdash/perfDashResults';
import { openResults } from '../results/openResults';
import type { Results } from '../results/results';
import { treeResults, type TreeOptions } from '../results/tree/treeResults';
import { percentDecode } from '../storage/entries';
import { addressOf, type FileEntry, type Storage } from '../storage/storage';
import { directoryStorage } from './directoryStorage';
import { openStorage, webTransport, type StorageOptions } from './openStorage';

/** An address whose end is a file's name. Asking the server would cost every folder a request. */
const REMOTE_FILE = /^([a-z][a-z\d]*:\/\/[^?#]+)\/([^/?#]+\.(?:js|json|[ct]sv|txt)(?:\.gz)?)(?:[?#].*)?$/i;

/** Opens a SOURCE of the command line: one file, an index, a raw tree or, at a web address, perhaps a running perf-dash. */
export async function openSource(source: string, options: StorageOptions & TreeOptions = {}): Promise<Results> {
  const file = await stat(source).catch(() => undefined);
  if (file?.isFile()) {
    const entry = { name: basename(source), size: file.size, modified: Math.floor(file.mtimeMs) };
    return { ...fileResults(directoryStorage(dirname(source)), entry, options), address: source };
  }
  const [, folder, name] = REMOTE_FILE.exec(source) ?? [];
  if (name) {
    const storage = await openStorage(folder, options);
    // Read at once, so that a wrong address is an error and not a run with no results.
    const bytes = await storage.read(percentDecode(name));
    const results = fileResults(
      { ...storage, read: async () => bytes },
      { name: percentDecode(name), size: bytes.length },
      options
    );
    return { ...results, address: addressOf(storage.address, name) };
  }
  // Prow's links lead out of their own folder.
  const [, prLogs, onlyLinks] = /^(.*\bpr-logs)\/(directory(?:\/[^/]+)?)\/?$/.exec(source) ?? [];
  if (onlyLinks) {
    return treeResults(await openStorage(prLogs, options), { ...options, onlyLinks });
  }
  const results = await openResults(await openStorage(source, options), options);
  if (results.rollups || !/^https?:/i.test(source)) {
    return results;
  }
  const { url, transport } = webTransport(source);
  const perfDash = perfDashResults(url, transport);
  try {
    await perfDash.jobs({ warn: () => undefined });
    return perfDash;
  } catch (error) {
    if (error instanceof UserError) {
      return results;
    }
    throw error;
  }
}

/** One job, named after the file. Its folder is not listed, which a web server may not allow. */
function fileResults(storage: Storage, file: FileEntry, options: TreeOptions): Results {
  const list = async () => ({ folders: [], files: [file] });
  return treeResults({ ...storage, list }, { ...options, onlyFile: file.name });
}
