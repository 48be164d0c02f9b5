import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export type Files = Record<string, string | Uint8Array>;

declare const afterAll: ((hook: () => void) => void) | undefined;

const made: string[] = [];

function removeAll(): void {
  made.splice(0).forEach((path) => rmSync(path, { recursive: true, force: true }));
}

// Jest gives tests a copy of `process` that never exits.
if (typeof afterAll === 'function') {
  afterAll(removeAll);
} else {
  process.once('exit', removeAll);
}

/** A new directory holding these files. It is removed when the test file, or else the process, ends. */
export function tempDir(files: Files = {}): string {
  const root = mkdtempSync(join(tmpdir(), 'perftrends-'));
  made.push(root);
  writeFiles(root, files);
  return root;
}

export function writeFiles(root: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
}
