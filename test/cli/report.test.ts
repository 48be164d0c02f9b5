import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, builds, commitOf, idOf, perfData, wobble } from '../../dev/support/builds';
import { perftrends, perftrendsJson } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';

const ODD_NAME = '<script>alert(1)</script>|@everyone';
const artifacts = (day: number, slow: number) => ({
  Latency_load: perfData(
    [{ Verb: ODD_NAME }, { Perc99: slow * wobble(day) }],
    ...Array.from({ length: 40 }, (_, verb) => [{ Verb: `V${verb}` }, { Perc99: 10 * wobble(day + verb) }] as const)
  ),
});
const logs = tempDir(
  builds(40, (day) => ({
    metadata: { image: day < 30 ? 'old' : 'new' },
    artifacts: artifacts(day, day < 30 ? 100 : 150),
  }))
);
const config = join(tempDir({ 'c.yml': 'runUrl: https://ci.example/{run}' }), 'c.yml');

async function written(...args: string[]) {
  const [html, markdown] = ['out/report.html', 'report.md'].map((name) => join(tempDir(), name));
  const outcome = await perftrends([...args, '--config', config, '--out', html, '--out', markdown]);
  return { ...outcome, html: readFileSync(html, 'utf8'), markdown: readFileSync(markdown, 'utf8') };
}

test("a check's reports open with the verdict and the worst rows, and are written though it fails", async () => {
  const fresh = join(tempDir(build(50, { artifacts: artifacts(50, 300) })), 'load');
  const { status, html, markdown } = await written('check', fresh, '--against', logs);
  const [inView, folded] = markdown.split('<details>');
  expect(status).toBe(1);
  expect(inView).toMatch(/^## 🔴 Fail: 1 of 41 series is worse\n/);
  expect(inView).toContain(`[${idOf(50)}](https://ci.example/${idOf(50)})`);
  expect(inView).toContain(`(https://github.com/kubernetes/kubernetes/commit/${commitOf(50)})`);
  expect([inView, folded].map((part) => part.match(/^\| (\*\*worse|same)/gm)?.length)).toEqual([1, 40]);
  expect(html.match(/<svg/g)).toHaveLength(1);
  expect(html).toContain('fails past');
  expect(html + markdown).not.toMatch(/<script>|@everyone \|/);
});

test('a report gives each incident its chart and its suspects', async () => {
  const { status, html, markdown } = await written('report', logs);
  expect(status).toBe(0);
  expect(markdown).toMatch(/^## 🔴 1 open incident in load\n[^]*Also differs: image old → new[^]*\/compare\//);
  expect(html).toMatch(/<section[^]*<svg[^]*since 2025-02-05[^]*Also differs/);
  expect(html).not.toContain('<script>');
});

test('--incident reports one, and a range without runs is not green', async () => {
  const [{ id }] = (await perftrendsJson('incidents', logs)).incidents;
  expect((await written('report', logs, '--incident', id)).markdown).toMatch(/^## 🔴 .* \(\+\d\d%\) in load\n/);
  expect((await written('report', logs, '--to', '2020-01-01')).markdown).toMatch(/^## 🟡 Nothing could be judged/);
});

test('a file of no known kind is refused before anything is read', async () => {
  const out = join(tempDir(), 'report.pdf');
  expect(await perftrends(['report', 'nowhere', '--out', out])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('ends in .html or .md'),
  });
  expect(existsSync(out)).toBe(false);
});
