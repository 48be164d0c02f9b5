import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Paths relative to `dir`. */
export function filesUnder(dir: string): string[] {
  const paths = readdirSync(dir, { recursive: true, encoding: 'utf8' });
  return paths.filter((path) => statSync(join(dir, path)).isFile()).sort();
}
