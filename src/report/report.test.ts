import { range } from 'd3-array';
import { text, type Block, type Report } from '../answers/report';
import { toMarkdown } from './markdown';

const tableOf = (names: string[]): Block => ({
  type: 'table',
  columns: [{ title: 'Series' }, { title: 'Change' }],
  rows: names.map((name) => [name, '+5%']),
});
const markdownOf = (...blocks: Block[]) => toMarkdown({ title: 'Fail', tone: 'bad', blocks } satisfies Report);
const bodyOf = (...blocks: Block[]) =>
  markdownOf(...blocks)
    .split('\n\n')[1]
    .trimEnd()
    .replaceAll('\u200b', '·');

test.each([
  ['a | b\nc', 'a \\| b c'],
  ['@kubernetes/sig-scalability', '@·kubernetes/sig-scalability'],
  ['fixes #12 and GH-13', 'fixes #·12 and GH·-13'],
  ['</details><img src=x>', '\\</details\\>\\<img src=x\\>'],
  ['![x](https://example.com) www.example.com', '!\\[x\\](https:·//example.com) www·.example.com'],
  ['&#64;someone', '\\&#·64;someone'],
  ['pod_startup *_all_*', 'pod_startup \\*\\_all\\_\\*'],
])('the name %j stays text in a table', (name, cell) => {
  expect(bodyOf(tableOf([name])).split('\n')[2]).toBe(`| ${cell} | +5% |`);
});

test.each(['/lgtm', '# Heading', '- item', '1. item'])('a line cannot begin with %j', (line) => {
  expect(bodyOf(text(line))).toBe(`·${line}`);
});

test.each([
  ['https://prow.example/a b)|c', '[run](https://prow.example/a%20b%29%7cc)'],
  ['javascript:alert(1)', 'run'],
  ['#incident', 'run'],
])('a link to %j is written as %j', (url, written) => {
  expect(bodyOf(text({ text: 'run', url }))).toBe(written);
});

test('any size fits a comment, keeps its first rows and closes its folds', () => {
  const names = range(20_000).map((row) => `${row} ${'é'.repeat(row % 2 ? 20 : 90_000)}`);
  const sections = range(500).map((section) => ({
    ...{ id: String(section), title: names[section], badge: { text: 'open', tone: 'bad' as const } },
    blocks: [tableOf(names.slice(0, 50))],
  }));
  const markdown = markdownOf(tableOf(names), {
    type: 'fold',
    title: 'More',
    blocks: [{ type: 'sections', sections }],
  });
  expect(Buffer.byteLength(markdown)).toBeLessThan(65_536);
  expect(markdown).toMatch(/^## 🔴 Fail\n[^]*\n\| 1 é{20} \|[^]*\d+ more did not fit[^]*<\/details>\n$/);
});
