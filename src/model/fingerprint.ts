import { sha256Hex } from './sha256';

/** A short, stable digest of plain data. */
export function fingerprint(data: unknown): string {
  return sha256Hex(JSON.stringify(data)).slice(0, 16);
}
