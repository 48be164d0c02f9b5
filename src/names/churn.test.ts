import { rollups } from 'd3-array';
import { tableOfLabels } from '../../test/support/tableOfLabels';
import type { Labels } from '../model/labels';
import { settingsSchema, type NamingRule } from '../model/settings';
import { findChurn } from './churn';
import { createNamer } from './namer';
import { proposeRules } from './proposeRules';

const IDS = ['oak', 'elm', 'fig', 'ash', 'yew', 'bay', 'fir', 'ivy'];

/** The series of a job that has a run for each of `IDS`. */
function seriesOf(rowsOfRun: (id: string, run: number) => Labels[], rules: NamingRule[] = []) {
  const namer = createNamer(rules);
  const groups = IDS.flatMap((id, run) => namer.group(tableOfLabels(rowsOfRun(id, run))));
  return rollups(
    groups,
    (same) => ({ labels: same[0].labels, runs: same.length }),
    ({ labels }) => JSON.stringify(labels)
  ).map(([, series]) => series);
}

const churnOf = (rowsOfRun: Parameters<typeof seriesOf>[0]) => findChurn(seriesOf(rowsOfRun), IDS.length);

describe('findChurn', () => {
  it('reports the values that do not recur, and no others', () => {
    expect(churnOf((id) => [{ namespace: `test-${id}` }, { namespace: 'kube-system' }])).toEqual([
      { label: 'namespace', values: IDS.map((id) => `test-${id}`).sort() },
    ]);
  });

  it('does not blame the steady labels of a series that another label splits', () => {
    const rows = (id: string) => ['a', 'b', 'c', 'd', 'e'].map((x) => ({ space: `test-${id}`, driver: `csi-${x}` }));
    const crowded = (id: string) => [...rows(id), ...rows(`${id}2`)];
    expect(churnOf(crowded).map(({ label }) => label)).toEqual(['space']);
  });

  it('blames the label that holds ids, even where a steady one has more values', () => {
    const drivers = [...'abcdefghijklmnop'].map((letter) => `csi-${letter}`);
    const churn = churnOf((id, run) => drivers.map((driver) => ({ space: `test-${run}${id}`, driver })));
    expect(churn.map(({ label }) => label)).toEqual(['space']);
  });

  it('raises no alarm when many benchmarks join the steady ones', () => {
    const added = ['Affinity', 'Preemption', 'Gates', 'Spreading', 'Volumes'];
    const rows = (_: string, run: number) =>
      ['Basic', ...(run === 7 ? added : [])].map((name) => ({ Name: `Scheduling/${name}` }));
    expect(churnOf(rows)).toEqual([]);
  });

  it('raises no alarm for rare measures that end as the steady ones do', () => {
    const rare = ['pods', 'nodes', 'jobs', 'leases', 'events', 'secrets', 'roles', 'services'];
    expect(churnOf((_, run) => [{ Name: 'GET-pods-count' }, { Name: `WATCH-${rare[run]}-count` }])).toEqual([]);
  });

  it('raises no alarm for sparse API calls', () => {
    const verbs = ['GET', 'LIST', 'PUT', 'POST', 'PATCH', 'APPLY', 'DELETE', 'WATCH'];
    const resources = ['pods', 'nodes', 'jobs', 'leases', 'events', 'secrets', 'roles', 'services'];
    expect(churnOf((_, run) => [{ Verb: verbs[run], Resource: resources[run] }])).toEqual([]);
  });

  it('raises no alarm for things that came in the newest run, or for a few runs', () => {
    const added = IDS.map((id) => ({ Name: `Scheduling/${id}` }));
    expect(
      findChurn(
        added.map((labels) => ({ labels, runs: 1 })),
        100
      )
    ).toEqual([]);
    expect(
      findChurn(
        added.map((labels) => ({ labels, runs: 1 })),
        3
      )
    ).toEqual([]);
  });
});

describe('proposeRules', () => {
  const cases: Array<[string, (id: string, run: number) => Labels[], number]> = [
    ['a raw label', (id) => [{ namespace: `test-${id}` }, { namespace: 'test-fixtures' }], 2],
    ['two schemes in one label', (id) => [{ namespace: `api-${id}-x` }, { namespace: `web-${id}-x` }], 2],
    ['a bare id', (id, run) => [{ session: `${run}${id}${run}` }, { session: 'idle' }], 2],
    ['a counter after a word', (_, run) => [{ build: `nightly${run + 5}` }], 1],
    ['text with signs', (id) => [{ path: `/apis/(v1)/$${id}+x` }], 1],
    ['component', (id) => [{ PodName: `web-${id}-zx9pl/app` }, { PodName: `api-${id}-zx9pl/app` }], 2],
    ['node_group', (id) => [{ PodName: `kube-proxy-rack-${id}/p` }, { PodName: `rack-${id}/kubelet` }], 2],
    ['a node that a built-in rule has half cut', (id) => [{ node: `${id}-minion-group-ab1c` }], 1],
    ['a pod that a built-in rule has half cut', (id) => [{ pod: `web-${id}-6d4f5d4b7f-zx9pl` }], 1],
    ['two ids in one value', (id, run) => ['a1', 'b2', 'c3'].map((x) => ({ lab: `k-${run}${id}-${x}${run}` })), 1],
  ];

  it.each(cases)('mends churn in %s', (_, rowsOfRun, seriesCount) => {
    const proposals = churnOf(rowsOfRun).flatMap(proposeRules);
    const pasted = JSON.parse(JSON.stringify(proposals.map(({ rule }) => rule)));
    const mended = seriesOf(rowsOfRun, settingsSchema.parse({ namingRules: pasted }).namingRules);

    expect(mended.map(({ runs }) => runs)).toEqual(Array(seriesCount).fill(IDS.length));
    for (const { rule, merges } of proposals) {
      const values = mended.map(({ labels }) => labels[rule.label!] ?? '');
      expect(values).toEqual(expect.arrayContaining(merges.map(({ canonical }) => canonical)));
    }
  });

  it('shows what the rule would merge', () => {
    const values = ['test-a1b2c3', 'test-q9w8e7', 'test-zz00zz'];
    expect(proposeRules({ label: 'namespace', values })).toEqual([
      {
        rule: { name: 'namespace-test', label: 'namespace', pattern: '^test-[0-9a-z]{6}$', replacement: 'test-*' },
        merges: [{ canonical: 'test-*', values }],
      },
    ]);
  });
});
