import type { Storage } from '../storage/storage';
import { IndexFolder } from './indexFolder';

/** An index as it would be after some changes, none of which reaches the disk. */
export class DryFolder extends IndexFolder {
  override readonly storage: Storage;
  /** NaN for a file that would be gone. */
  private readonly sizes = new Map<string, number>();
  /** Data files are not read back, so only manifests and segments are held. */
  private readonly texts = new Map<string, Uint8Array>();

  constructor(root: string) {
    super(root);
    const { storage } = new IndexFolder(root);
    this.storage = { ...storage, read: async (path) => this.texts.get(path) ?? storage.read(path) };
  }

  override async replace(path: string, content: Uint8Array | string): Promise<void> {
    const bytes = Buffer.from(content);
    this.sizes.set(path, bytes.length);
    if (path.endsWith('.json')) {
      this.texts.set(path, bytes);
    }
  }

  override async remove(paths: string[]): Promise<void> {
    paths.forEach((path) => this.sizes.set(path, NaN));
  }

  override locked<T>(_path: string, action: () => Promise<T>): Promise<T> {
    return action();
  }

  override read(path: string): Uint8Array | undefined {
    return this.texts.get(path) ?? super.read(path);
  }

  override sizeOf(path: string): number {
    return this.sizes.get(path) ?? super.sizeOf(path);
  }

  override filesIn(folder: string): string[] {
    const written = [...this.sizes.keys()].filter((path) => path.startsWith(`${folder}/`));
    return [...new Set([...super.filesIn(folder), ...written])].filter(
      (path) => !Number.isNaN(this.sizes.get(path) ?? 0)
    );
  }
}
