import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { builds, perfData, startOf, wobble } from '../../../dev/support/builds';
import { perftrends, perftrendsJson } from '../../../dev/support/perftrends';
import { tempDir } from '../../../dev/support/tempDir';
import { messagesOf } from '../../../test/support/engineOver';
import { gitHistory } from '../../../test/support/gitHistory';
import { hit, incidentsIn } from '../../../test/support/incidentScenarios';
import { rangeText } from '../../answers/incidents';
import { open } from '../../index';
import { openRepository } from '../../node/gitRepository';

const AWKWARD = '--output=owned $(touch owned) <img src=x> | @team \u001b[31m%H';
const { directory, git, commit, merge, clone } = gitHistory();
commit(startOf(0), 'Begin');
const good = commit(startOf(39.5), 'Read configmaps faster (#1)');
commit(startOf(40.1), 'Document configmaps (#2)', { 'docs/configmaps.md': 'On configmaps.' });
const culprit = merge(startOf(40.2), 'Merge pull request #3 from a/topic\n\nSort every ConfigMap', {
  'pkg/configmap/list.go': 'sort(configMaps)',
});
merge(startOf(40.3), "Merge branch 'topic' into 'main'\n\nTidy the cache\n\nSee merge request a/b!4", {
  'pkg/cache.go': 'evict(configMaps)',
});
commit(startOf(40.4), 'Update dependencies (#5)', { 'vendor/lib/lib.go': 'configmaps '.repeat(50) });
const bad = commit(startOf(40.5), AWKWARD, { 'pkg/é "x".go': '' });
commit(startOf(41.5), 'Cache configmaps (#7)');
git('remote', 'add', 'origin', 'git@github.com:acme/widgets.git');

const recorded = (day: number) => (day <= 40 ? good : bad);
async function suspects(repo: string, commitOn: (day: number) => string | undefined = recorded, first = 123) {
  const answer = await incidentsIn(
    { gce: { configmaps: hit('gce', first) } },
    { repository: await openRepository(repo), describe: (_, day) => ({ commit: commitOn(day) }) }
  );
  return { ...answer.incidents[0], incident: answer.incidents[0], warnings: messagesOf(answer) };
}

test.each([
  ['a working copy', () => directory],
  ['a folder inside one', () => join(directory, 'docs')],
  ['a bare clone', () => clone('--bare')],
])("%s gives the range's pull requests, the likeliest first", async (_, repo) => {
  const { candidates, range, warnings } = await suspects(repo());
  expect(candidates.map(({ pr, title, why }) => [pr, title, why])).toEqual([
    [3, 'Sort every ConfigMap', 'Has "configmap" in its title, paths, diff.'],
    [2, 'Document configmaps', expect.stringContaining('only tests or docs')],
    [4, 'Tidy the cache', 'Has "configmap" in its diff.'],
    [5, 'Update dependencies', 'In the range, with no matching word.'],
    [null, AWKWARD, 'In the range, with no matching word.'],
  ]);
  expect([range.inferred, warnings]).toEqual([false, []]);
});

test('where runs record no commit, it is inferred from their starts, and said to be', async () => {
  const { incident, range, candidates, warnings } = await suspects(directory, () => undefined);
  expect(range).toMatchObject({ afterCommit: good, upToCommit: bad, inferred: true });
  expect(rangeText(incident)).toContain('inferred');
  expect(candidates[0]).toMatchObject({ commit: culprit, link: 'https://github.com/acme/widgets/pull/3' });
  expect(warnings).toEqual([]);
});

test('a clone that ends before the incident does not pass for a range without commits', async () => {
  const { candidates, warnings } = await suspects(directory, () => undefined, 135);
  expect([candidates, warnings]).toEqual([[], [expect.stringContaining("the clone's HEAD is older")]]);
});

test('where both runs tested one commit, none is blamed', async () => {
  const { incident, candidates } = await suspects(directory, () => good);
  expect([candidates, rangeText(incident)]).toEqual([[], 'same commit']);
});

test('a shallow clone is a warning, and the incident is still told', async () => {
  const shallow = clone('--depth=1');
  expect(await suspects(shallow)).toMatchObject({
    candidates: [],
    warnings: [expect.stringContaining('has no commit')],
  });
  expect((await suspects(shallow, () => undefined)).warnings).toEqual([expect.stringContaining('does not reach')]);
});

test.each(['--output=owned', 'main', 'HEAD~1', ':/Begin'])("a run's commit %j never reaches git", async (name) => {
  const { candidates, warnings } = await suspects(directory, (day) => (day <= 40 ? name : bad));
  expect([candidates, warnings]).toEqual([[], [expect.stringContaining(`has no commit "${name}"`)]]);
  expect(existsSync(join(directory, 'owned'))).toBe(false);
});

test('a folder that is no clone is refused by its name', async () => {
  const folder = tempDir();
  await expect(openRepository(folder)).rejects.toThrow(`git cannot read ${folder}`);
});

describe('the command', () => {
  const treeOf = (lastGood: string) =>
    tempDir(
      builds(46, (day) => ({
        commit: day > 40 ? bad : lastGood,
        artifacts: {
          Latency_load: perfData([{ Resource: 'configmaps' }, { Perc99: wobble(day) * (day > 40 ? 2 : 1) }]),
        },
      }))
    );

  test('gives the same candidates from what `index --repo` stored, under other settings and filters too', async () => {
    const [source, index] = [treeOf(good), tempDir()];
    await perftrendsJson('index', source, index, '--repo', directory);
    const live = await perftrendsJson('incidents', source, '--repo', directory);
    expect(live.incidents[0].candidates).toHaveLength(5);
    expect((await perftrendsJson('incidents', index)).incidents).toEqual(live.incidents);
    const aliased = await open(index, { aliases: [{ name: 'Load', jobs: ['load'] }] });
    const [{ jobs, candidates }] = (await aliased.incidents({ where: 'Resource=configmaps' })).incidents;
    expect([jobs, candidates]).toEqual([['Load'], live.incidents[0].candidates]);
  });

  test("prints a commit's title with no control characters", async () => {
    const { stdout } = await perftrends(['incidents', treeOf(git('rev-parse', `${bad}^`)), '--repo', directory]);
    expect(stdout).toContain('$(touch owned)');
    expect(stdout).not.toContain('\u001b');
  });
});
