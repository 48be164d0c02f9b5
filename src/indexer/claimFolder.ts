/** A pass replaces and deletes files, so it writes only to a folder that is empty or an index, and apart from its source. */
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { UserError } from '../model/problems';
import { listSome } from '../model/suggest';
import { JOBS_FOLDER, ROOT_MANIFEST } from '../results/index/format';
import { digestIn, IndexFolder } from './indexFolder';
import { kindOfFile } from './segments';

export async function claimFolder(out: string, source?: string): Promise<void> {
  const local = source?.startsWith('file:///') ? fileURLToPath(source) : source;
  if (local !== undefined && existsSync(local)) {
    const [results, index] = [local, out].map(realPath);
    // A tree's hidden folders are not read.
    const isAmongResults = stepsDown(results, index)?.every((name) => !name.startsWith('.'));
    if (isAmongResults || stepsDown(index, results)) {
      throw new UserError(
        `The index ${out} and its source ${source} overlap, so each would be taken for part of the other. Give the index a folder beside the source.`
      );
    }
  }
  const folder = new IndexFolder(out);
  const { folders, files } = await folder.storage.list('');
  const names = [...folders, ...files.map(({ name }) => name)];
  // A new volume has `lost+found`, and another indexer may be about to publish the root manifest.
  const others = names.filter(
    (name) => !name.startsWith('.') && name !== 'lost+found' && !name.startsWith(ROOT_MANIFEST)
  );
  // Nothing else is named after the digest of its bytes, so such a file shows an index that has lost its root manifest.
  const isOurs = (file: string) => kindOfFile(file) && folder.revisionOf(file) === digestIn(file);
  if (others.length > 0 && !folder.has(ROOT_MANIFEST) && !folder.filesIn(JOBS_FOLDER).some(isOurs)) {
    throw new UserError(
      `${out} is no index, and holds other files: ${listSome(others.sort())}. Give a new or empty folder.`
    );
  }
}

/** Through symbolic links, as far as the path exists. */
function realPath(path: string): string {
  const whole = resolve(path);
  return existsSync(whole) ? realpathSync.native(whole) : join(realPath(dirname(whole)), basename(whole));
}

/** The folders that lead from one path down to the other; nothing where that is not inside it. */
function stepsDown(outer: string, inner: string): string[] | undefined {
  const path = relative(outer, inner);
  const steps = path.split(sep).filter(Boolean);
  return isAbsolute(path) || steps[0] === '..' ? undefined : steps;
}
