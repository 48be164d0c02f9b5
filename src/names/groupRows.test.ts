import fc from 'fast-check';
import { tableOfLabels } from '../../test/support/tableOfLabels';
import type { Labels } from '../model/labels';
import { createNamer } from './namer';

const MASTER = 'i-0aaaaaaaaaaaaaaa1';
const WORKER = 'i-0bbbbbbbbbbbbbbb2';

const namer = createNamer([]);

function labelsByRow(rows: Labels[]): Labels[] {
  const groups = namer.group(tableOfLabels(rows));
  return rows.map((_, row) => groups.find((group) => group.rows.includes(row))!.labels);
}

const nodeGroups = (rows: Labels[]) => labelsByRow(rows).map((labels) => labels.node_group);

describe('a node whose name tells nothing', () => {
  it.each([
    [MASTER, WORKER],
    ['10.0.0.1', '110.0.0.1'],
    ['ip-10-0-0-1.ec2.internal', 'ip-10-0-0-11.ec2.internal'],
  ])('is in the control plane if it runs the API server: %s, not %s', (master, worker) => {
    const pods = [
      `kube-proxy-${worker}/p`,
      `kube-proxy-${master}/p`,
      `${master}/kubelet`,
      `kube-apiserver-${master}/a`,
    ];
    expect(nodeGroups(pods.map((PodName) => ({ PodName })))).toEqual(['nodes', ...Array(3).fill('control-plane')]);
  });

  it('takes its role from the pods and containers beside it', () => {
    const rows: Labels[] = [
      { node: MASTER, pod: 'exporter-zx9pl' },
      { node: WORKER, pod: 'exporter-zx9pq' },
      { pod: `etcd-${MASTER}` },
      { instance: '10.0.0.1:10250', container: 'kube-scheduler' },
      { instance: '10.0.0.1:9100' },
    ];
    expect(nodeGroups(rows)).toEqual(['control-plane', 'nodes', ...Array(3).fill('control-plane')]);
  });

  it('learns nothing from another table, or from a name that perf-dash has cut', () => {
    nodeGroups([{ pod: `etcd-${MASTER}` }]);
    expect(nodeGroups([{ node: MASTER }])).toEqual(['nodes']);
    expect(nodeGroups([{ PodName: 'kube-apiserver-i/a' }, { PodName: 'kube-proxy-i/p' }])).toEqual([
      'control-plane',
      'nodes',
    ]);
  });
});

describe('for any names', () => {
  const stem = fc.constantFrom(
    ...[
      '',
      'web',
      'web-6d4f5d4b7f',
      'kube-proxy',
      'kube-proxy-i',
      'i',
      'kube-proxy-nodes-us-east1-b',
      'a.b',
      'a:1',
      'ip',
      'kube-proxy-ip',
    ],
    ...['aks-web-12345678', 'scale-minion-group', 'ip-10-0-0', 'x-node', 'debug-i-0a1b2c3d', 'x'.repeat(57)]
  );
  const suffix = fc.oneof(
    fc.constantFrom(
      'https',
      'vms24',
      'vmss00000a',
      '1',
      '1-x7k2',
      '12345',
      'x7k2.c.internal',
      'zx9pl:80',
      '10.0.0.1',
      '10.0.0.1:80',
      '10.0.0.1.c.internal',
      '10-0-0-1',
      '10-0-0-1.c.internal',
      '1.c.internal'
    ),
    fc.stringMatching(/^(?:[a-z\d]{4}|[bcdvms012]{5}|[\da-f]{8}|[\da-f]{17})$/)
  );
  const rest = fc.constantFrom('', '/kube-proxy', '/kubelet', '/a-zx9pl', '/a/kubelet');
  const names = fc.array(
    fc.tuple(stem, suffix, rest).map(([first, last, container]) => `${first}-${last}${container}`),
    { minLength: 1, maxLength: 60, size: 'max' }
  );
  const namers = [namer, createNamer([{ name: 'own', pattern: '^web-[b-m]', replacement: '*' }])];

  it('a row reads the same among its neighbours as alone', () => {
    const cases = [names, fc.constantFrom('PodName', 'pod', 'node'), fc.boolean(), fc.constantFrom(0, 1)] as const;
    fc.assert(
      fc.property(...cases, (values, label, sorted, which) => {
        const rows = (sorted ? values.toSorted() : values).map((value) => ({ [label]: value }));
        const groups = namers[which].group(tableOfLabels(rows));
        expect(groups.flatMap((group) => group.rows).sort((a, b) => a - b)).toEqual([...rows.keys()]);
        for (const group of groups) {
          const alone = group.rows.map((row) => namers[which].group(tableOfLabels([rows[row]]))[0]);
          expect(alone.map(({ labels }) => labels)).toEqual(alone.map(() => group.labels));
          expect(group.rules).toEqual([...new Set(alone.flatMap(({ rules }) => rules))].sort());
        }
      }),
      { seed: 1, numRuns: 150 }
    );
  });

  it('no label that naming makes holds a star or a dangling separator', () => {
    fc.assert(
      fc.property(names, (values) => {
        const made = labelsByRow(values.map((PodName) => ({ PodName }))).flatMap((labels) => Object.values(labels));
        expect(made.filter((value) => /\*|^[-._]|[-._]$/.test(value))).toEqual([]);
      }),
      { seed: 1 }
    );
  });
});
