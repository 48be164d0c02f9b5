import { StorageError, type Storage } from '../storage/storage';
import { ROOT_MANIFEST } from './index/format';
import { indexResults } from './index/indexResults';
import type { Results } from './results';
import { treeResults, type TreeOptions } from './tree/treeResults';

export async function isIndex(storage: Storage, signal?: AbortSignal): Promise<boolean> {
  return (await rootBytesOf(storage, signal)) !== undefined;
}

async function rootBytesOf(storage: Storage, signal?: AbortSignal): Promise<Uint8Array | undefined> {
  try {
    return await storage.read(ROOT_MANIFEST, signal);
  } catch (error) {
    // Some hosts deny what does not exist. A real denial shows again when the tree is listed.
    if (error instanceof StorageError && (error.fault === 'missing' || error.fault === 'denied')) {
      return undefined;
    }
    throw error;
  }
}

/** An index where the storage has its manifest, and a raw tree otherwise. */
export async function openResults(storage: Storage, options: TreeOptions = {}): Promise<Results> {
  const root = await rootBytesOf(storage);
  return root ? indexResults(storage, root) : treeResults(storage, options);
}
