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

/** `size` is the sum of the chunks' lengths. */
export function concatenate(chunks: Uint8Array[], size: number): Uint8Array {
  const bytes = new Uint8Array(size);
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

/** Refuses `.` and `..`, which URLs and file systems would resolve, out of the root. */
export function checkPath(path: string): string {
  if (/(^|\/)\.\.?(\/|$)/.test(path)) {
    throw new StorageError('missing', `The path ${JSON.stringify(path)} cannot be read: "." and ".." are not allowed.`);
  }
  return path;
}

/** The names along a path. */
export function segmentsOf(path: string): string[] {
  return checkPath(path).split('/').filter(Boolean);
}

export function isChildName(name: string): boolean {
  return name !== '' && name !== '.' && name !== '..' && !name.includes('/');
}

/** `base`, then the path with each name encoded. Slashes stay, because proxies mangle `%2F`. */
export function urlOf(base: string, path: string): string {
  return [base.replace(/\/$/, ''), ...segmentsOf(path).map(encodeURIComponent)].join('/');
}

/** Names a path below a storage's address, for messages. */
export function addressOf(address: string, path: string): string {
  return path === '' ? address : `${address.replace(/\/$/, '')}/${path}`;
}
