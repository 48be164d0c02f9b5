/** Chance that depends on a key alone, so that adding a measurement to the demo leaves the others as they were. */
import { createHash } from 'node:crypto';

const digest = (key: string) => createHash('sha256').update(key).digest();

export const HEX = '0123456789abcdef';
export const LETTERS_AND_DIGITS = 'abcdefghijklmnopqrstuvwxyz0123456789';
/** What Kubernetes draws generated names from. */
export const POD_SUFFIX = 'bcdfghjklmnpqrstvwxz2456789';

/** At most 32 characters. */
export function randomText(key: string, alphabet: string, length: number): string {
  return Array.from(digest(key).subarray(0, length), (byte) => alphabet[byte % alphabet.length]).join('');
}

/** A factor near 1, bell-shaped, with `spread` as its standard deviation. */
export function jitter(key: string, spread: number): number {
  const twelveUniforms = digest(key)
    .subarray(0, 12)
    .reduce((sum, byte) => sum + byte / 255, 0);
  return 1 + spread * (twelveUniforms - 6);
}
