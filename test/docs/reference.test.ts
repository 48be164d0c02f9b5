import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '../../dev/support/tempDir';

test('the reference is what the schemas say: run "npm run generate:reference" if it is not', () => {
  const page = join(tempDir(), 'reference.md');
  execFileSync('node', ['scripts/run.mjs', 'dev/reference/write.ts', page]);
  expect(readFileSync('docs/reference.md', 'utf8')).toBe(readFileSync(page, 'utf8'));
});
