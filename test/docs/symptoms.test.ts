import { globSync } from 'glob';
import { readFileSync } from 'node:fs';

const source = globSync('src/**/*.{ts,tsx}', { ignore: '**/*.test.*' })
  .map((path) => readFileSync(path, 'utf8'))
  .join('\n');
const quoted = [...readFileSync('docs/setup.md', 'utf8').matchAll(/^\| `([^`]+)`/gm)].map(([, words]) => words);

test('the table of symptoms quotes messages that the product has', () => {
  expect(quoted.length).toBeGreaterThan(4);
  expect(quoted.filter((words) => !source.includes(words))).toEqual([]);
});
