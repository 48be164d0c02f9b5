import { globSync } from 'glob';
import { readFileSync } from 'node:fs';

const source = globSync('src/**/*.{ts,tsx}', { ignore: '**/*.test.*' })
  .map((path) => readFileSync(path, 'utf8'))
  .join('\n');
const quoted = [...readFileSync('docs/symptoms.md', 'utf8').matchAll(/^\| `([^`]+)`/gm)].map(([, words]) => words);

test('the page of symptoms quotes messages that the product has', () => {
  expect(quoted.length).toBeGreaterThan(10);
  expect(quoted.filter((words) => !source.includes(words))).toEqual([]);
});
