import { StorageError } from './storage';

/** The names along a path. Refuses `.` and `..`, which URLs and file systems would resolve, out of the root. */
export function segmentsOf(path: string): string[] {
  const segments = path.split('/').filter((segment) => segment !== '');
  if (!segments.every(isChildName)) {
    throw new StorageError('missing', `The path ${JSON.stringify(path)} cannot be read: "." and ".." are not allowed.`);
  }
  return segments;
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
