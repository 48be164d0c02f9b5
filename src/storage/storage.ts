/**
 * Storage lists folders and reads bytes. It knows nothing of jobs, runs or formats.
 *
 * Paths are relative to the storage's root, joined by `/`, with no slash at either end; the root is ''.
 */
import { UserError } from '../model/problems';

export interface FileEntry {
  name: string;
  /** Bytes as stored, where the listing tells exactly. A gzip-stored object reads as more. */
  size?: number;
  /** Epoch milliseconds, where the listing tells. */
  modified?: number;
}

/** A folder's direct children, by their own names, in no particular order. */
export interface Listing {
  folders: string[];
  files: FileEntry[];
}

export interface Storage {
  /** Where the root is, for messages and cache keys: `gs://bucket/logs`. Never holds a secret. */
  readonly address: string;
  /** A folder that does not exist is empty, as in a bucket. */
  list(folder: string, signal?: AbortSignal): Promise<Listing>;
  /** Rejects with a `StorageError`, or with the signal's reason. */
  read(file: string, signal?: AbortSignal): Promise<Uint8Array>;
}

/** Sends one GET. It is `fetch`, with credentials added or through Grafana's data proxy. */
export type Transport = (url: string, init: { signal: AbortSignal }) => Promise<Response>;

export type StorageFault = 'missing' | 'denied' | 'too-large' | 'unavailable';

export class StorageError extends UserError {
  constructor(
    readonly fault: StorageFault,
    message: string
  ) {
    super(message);
  }
}

export function joinPath(...parts: string[]): string {
  return parts.filter((part) => part !== '').join('/');
}
