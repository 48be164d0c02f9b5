import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { builds, perfData, startOf } from '../../dev/support/builds';
import { perftrends, perftrendsJson } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { gitHistory } from '../support/gitHistory';

const clone = gitHistory();
const commits = Array.from({ length: 60 }, (_, day) =>
  clone.commit(startOf(day) - 3_600_000, `Change ${day} (#${100 + day})`)
);
// As in most projects, a release is tagged on a branch of its own.
for (const [tag, day] of [
  ['v1.4.0', 19],
  ['v1.5.0', 41],
] as const) {
  clone.git('checkout', '-b', `release-${tag}`, commits[day]);
  clone.commit(startOf(day + 10), 'Backport a fix');
  clone.git('tag', tag);
}
clone.git('checkout', 'main');

const artifactsOf = (day: number) => ({
  Work_load: perfData(
    [{ Name: 'slower' }, { Average: day < 39 ? 100 : day < 50 ? 150 : 400 }],
    [{ Name: 'faster' }, { Average: day < 25 ? 80 : 40 }],
    [{ Name: 'reverted' }, { Average: day >= 28 && day < 33 ? 90 : 30 }],
    ...(day >= 30 ? [[{ Name: 'young' }, { Average: 5 }]] : [])
  ),
});
const versionOf = (day: number) => (day < 20 ? 'v1.4.0' : day < 42 ? 'v1.5.0' : 'v1.6.0');
const withCommits = tempDir(
  builds(60, (day) => ({
    commit: commits[day],
    metadata: { 'job-version': versionOf(day) },
    artifacts: artifactsOf(day),
  }))
);
const without = tempDir(builds(60, (day) => ({ commit: '', artifacts: artifactsOf(day) })));

test.each([
  ['tags, by the commits of runs', [withCommits, 'v1.4.0', 'v1.5.0', '--repo', clone.directory]],
  ['tags, by the times of runs', [without, 'v1.4.0', 'v1.5.0', '--repo', clone.directory]],
  ['versions', [withCommits, '1.4.0', 'v1.5.0']],
  ['dates', [without, '2025-01-25', '2025-02-16']],
])('gives the levels at two %s', async (_, args) => {
  const { rows, unjudged } = await perftrendsJson('release', ...args);
  expect(
    rows.map(({ labels, before, after, verdict, incidents }) => [labels.Name, before, after, verdict, incidents.length])
  ).toEqual([
    ['slower', 100, 150, 'worse', 1],
    ['faster', 80, 40, 'better', 1],
    ['reverted', 30, 30, 'same', 1],
  ]);
  expect(unjudged).toMatchObject([{ series: 'Name=young avg', reason: expect.stringContaining('not measured at') }]);
});

test('its notes list the pull requests between the tags, and its charts mark them', async () => {
  const [notes, page] = ['notes.md', 'notes.html'].map((name) => join(tempDir(), name));
  await perftrends([
    'release',
    withCommits,
    'v1.4.0',
    'v1.5.0',
    '--repo',
    clone.directory,
    '--out',
    notes,
    '--out',
    page,
  ]);
  expect(
    readFileSync(notes, 'utf8')
      .match(/(?<=Change )\d+(?=\]\(\S+\)\n)/g)
      ?.map(Number)
  ).toEqual(Array.from({ length: 22 }, (_, at) => 20 + at));
  expect(readFileSync(page, 'utf8')).toMatch(/<svg[^]*>v1\.4\.0<[^]*>v1\.5\.0<[^]*<\/svg>/);
});

test.each([
  ['a changed measurement', '2025-01-25', '2025-02-25', 'the measurement of 1 changed'],
  ['two points with no run between them', '2025-03-10', '2025-03-20', 'no run between 2025-03-10 and 2025-03-20'],
])('its notes are not green for %s', async (_, older, newer, cause) => {
  const artifactsAt = (day: number) => ({ Work_load: perfData([{ Name: 'a' }, { Average: day < 30 ? 1 : 500 }]) });
  const source = tempDir(builds(60, (day) => ({ artifacts: artifactsAt(day) })));
  const { stdout } = await perftrends(['release', source, older, newer, '--format', 'markdown']);
  expect(stdout).toMatch(new RegExp(`^## 🟡[^]*${cause}`));
});

test.each([
  [['v1.4.1', 'v1.5.0'], 'needs --repo'],
  [['--repo', clone.directory, '--', '--all', 'v1.5.0'], 'not a ref of the clone'],
])('%j is refused', async (args, cause) => {
  expect(await perftrends(['release', withCommits, ...args])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(cause),
  });
});
