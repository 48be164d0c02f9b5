import { awsUsage, builds, instanceId, latency, perfData, startOf } from '../../dev/support/builds';
import { engineOver, queryFor } from '../../test/support/engineOver';
import { parseFilter } from '../model/filter';
import { explainNames } from './names';
import { listChoices } from './choices';
import { listRuns } from './runs';
import { trend } from './trend';

const aws = builds(2, (day) => ({ artifacts: { ResourceUsageSummary_load: awsUsage(day), ...latency(1) } }));

test.each([
  [{ of: 'jobs' }, {}, ['scale']],
  [{ of: 'metrics' }, {}, ['Latency_load', 'ResourceUsageSummary_load']],
  [{ of: 'labels' }, { metrics: ['Latency_load'] }, ['Verb']],
  [{ of: 'stats' }, { stats: ['p50'] }, ['p99']],
  [{ of: 'nodeGroups' }, { nodeGroups: ['nodes'] }, ['control-plane', 'nodes']],
  [{ of: 'nodeGroups' }, { filters: [parseFilter('component=kube-apiserver')] }, ['control-plane']],
  [
    { of: 'labelValues', key: 'component' },
    { nodeGroups: ['nodes'], filters: [parseFilter('component=x')] },
    ['kube-proxy'],
  ],
  [{ of: 'runValues', key: 'result' }, { runs: { filters: [parseFilter('result=failure')] } }, ['success']],
])('choices %j, given %j, are %j', async (choices, fields, expected) => {
  const { engine } = await engineOver(aws, {
    aliases: [
      { name: 'scale', jobs: ['load'] },
      { name: 'gone', jobs: ['x'] },
    ],
  });
  expect((await listChoices(engine, queryFor({ ...fields, choices }), {})).choices).toEqual(expected);
});

test('runs tell failures with results from those without, and mark a new release', async () => {
  const { engine } = await engineOver(
    builds(5, (day) => ({
      result: ['SUCCESS', 'FAILURE', 'FAILURE', 'SUCCESS', 'running'][day],
      metadata: { 'job-version': ['v1.35.0-rc.0.7+aaaaaaa', 'v1.35.0-rc.0.9+bbbbbbb', undefined, 'v1.35.0'][day] },
      artifacts: day === 2 ? {} : latency(1),
    }))
  );
  const { runs } = await listRuns(engine, queryFor(), {});
  expect(runs.map(({ outcome, versionChange }) => [outcome, versionChange])).toEqual([
    ['passed', undefined],
    ['failed with results', undefined],
    ['failed, no results', undefined],
    ['passed', { from: 'v1.35.0-rc.0', to: 'v1.35.0' }],
    ['running', undefined],
  ]);
});

test('the first run of a range is marked if it brought a release, past a run that knew none', async () => {
  const versions = ['v1.34.0', undefined, 'v1.35.0', 'v1.35.0'];
  const { engine } = await engineOver(
    builds(4, (day) => ({ metadata: { 'job-version': versions[day] }, artifacts: latency(1) }))
  );
  const changesFrom = async (day: number) =>
    (await listRuns(engine, queryFor(), { from: startOf(day) })).runs.map(({ versionChange }) => versionChange);
  expect(await changesFrom(2)).toEqual([{ from: 'v1.34.0', to: 'v1.35.0' }, undefined]);
  expect(await changesFrom(3)).toEqual([undefined]);
});

test('names show the raw names and the rule behind a series', async () => {
  const { engine } = await engineOver(aws);
  const { rows } = await explainNames(
    engine,
    queryFor({ nodeGroups: ['nodes'], filters: [parseFilter('Resource=memory')] }),
    {}
  );
  const rawNames = [1, 0].flatMap((day) => [1, 2, 3].map((node) => `kube-proxy-${instanceId(day, node)}/kube-proxy`));
  expect(rows).toMatchObject([
    { rawNames, runs: 2, members: 3, rules: expect.arrayContaining([expect.stringMatching(/ec2/i)]) },
  ]);
});

test('a proposed rule, once adopted, joins the broken series', async () => {
  const files = builds(12, (day) => ({
    artifacts: { Q_load: perfData([{ namespace: `test-${day}x7k${day}q` }, { Perc99: day + 1 }]) },
  }));
  const { proposals } = await explainNames((await engineOver(files)).engine, queryFor(), {});
  const { engine } = await engineOver(files, { namingRules: proposals.map(({ rule }) => rule) });
  expect(await trend(engine, queryFor(), {})).toMatchObject({
    series: [{ labels: { namespace: 'test-*' } }],
    warnings: [],
  });
});
