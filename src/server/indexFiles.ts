import type { RequestHandler } from 'express';
import { readFile, realpath } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { DIGEST_LENGTH, JOBS_FOLDER, ROOT_MANIFEST } from '../results/index/format';
import { DECISIONS_FILE, SUMMARIES_FOLDER } from '../results/index/summaryFile';
import { percentDecode } from '../storage/entries';

const NAME = '[\\w~-][\\w.~=-]*';
const MANIFEST = new RegExp(`^/(?:${ROOT_MANIFEST.replace('.', '\\.')}|${JOBS_FOLDER}/${NAME}/manifest\\.json)$`);
const SUMMARY = new RegExp(`^/(?:fleet|${SUMMARIES_FOLDER})/${NAME}\\.jsonl\\.gz$`);
const DATA_FILE = new RegExp(`^/${JOBS_FOLDER}(?:/${NAME}){2,4}/([0-9a-f]{${DIGEST_LENGTH}})\\.(?:json|parquet)$`);

/** Serves the files that the index format names, and nothing else that the directory may hold. */
export function indexFiles(directory: string): RequestHandler {
  return async (request, response, next) => {
    const path = request.path === '/' ? `/${ROOT_MANIFEST}` : percentDecode(request.path);
    const digest = DATA_FILE.exec(path)?.[1];
    const root =
      (digest || MANIFEST.test(path) || SUMMARY.test(path) || path === `/${DECISIONS_FILE}`) &&
      (await rootIfUnlinked(directory, path));
    if (!root) {
      next();
    } else if (digest) {
      response.set({ 'Cache-Control': 'public, max-age=31536000, immutable', ETag: `"${digest}"` });
      response.sendFile(path, { root });
    } else {
      // Read whole: a manifest can be replaced between a look at its size and the reading of it.
      const manifest = await readFile(join(root, path));
      response.set('Cache-Control', 'no-cache').type(extname(path)).send(manifest);
    }
  };
}

/** The directory's real path, if the file is in it and no symbolic link leads there. */
async function rootIfUnlinked(directory: string, path: string): Promise<string | undefined> {
  try {
    const root = await realpath(directory);
    return (await realpath(join(root, path))) === join(root, path) ? root : undefined;
  } catch {
    return undefined;
  }
}
