import { tableOfLabels } from '../../test/support/tableOfLabels';
import { formatLabels, normalLabels, type Labels } from '../model/labels';
import { settingsSchema } from '../model/settings';
import { BUILT_IN_RULES } from './mask';
import { createNamer } from './namer';

const MASTER = 'i-0aaaaaaaaaaaaaaa1';
const WORKER = 'i-0bbbbbbbbbbbbbbb2';

const namerWith = (...namingRules: object[]) => createNamer(settingsSchema.parse({ namingRules }).namingRules);
const namer = namerWith();

const labelsOf = (row: Labels, by = namer) => by.group(tableOfLabels([row]))[0].labels;

describe('PodName', () => {
  it.each([
    ['kube-proxy-nodes-us-east1-b-x7k2/kube-proxy', 'kube-proxy', 'nodes-us-east1-b'],
    [`kube-proxy-${WORKER}/kube-proxy`, 'kube-proxy', 'nodes'],
    [`etcd-manager-events-${MASTER}/etcd-manager`, 'etcd-manager-events', 'control-plane'],
    [`etcd-backup-${WORKER}/backup`, 'etcd-backup', 'nodes'],
    ['kube-proxy-scale-minion-heapster/kube-proxy', 'kube-proxy', 'scale-minion-heapster'],
    ['l7-lb-controller-v1.2.3-scale-master/l7', 'l7-lb-controller', 'scale-master'],
    ['probe-scale-minion-group-ab1c/probe', 'probe', 'scale-minion-group'],
    ['probe-gke-shop-web-1a2b3c4d-ab1c/main', 'probe', 'gke-shop-web'],
    ['etcd-shop-control-plane-zx9pl/etcd', 'etcd', 'shop-control-plane'],
    ['kube-scheduler-minikube/kube-scheduler', 'kube-scheduler', 'minikube'],
    ['kube-proxy-zx9pl/kube-proxy', 'kube-proxy', ''],
    ['kube-proxy-windows-zx9pl/kube-proxy', 'kube-proxy-windows', ''],
    ['etcd-0/etcd', 'etcd', ''],
    ['etcd-operator-0/etcd-operator', 'etcd-operator', ''],
    ['redis-master-0/redis', 'redis-master', ''],
    ['aks-cplat-12345678-vmss000001/kubelet', 'node', 'aks-cplat'],
    ['akswin22000001/pods', 'node', 'akswin22'],
    ['10.0.0.7/runtime', 'node', 'nodes'],
    ['kubelet/kubelet', 'kubelet', ''],
    // As perf-dash cuts them.
    ['kube-proxy/kube-proxy', 'kube-proxy', ''],
    ['kube-proxy-i/kube-proxy', 'kube-proxy', 'nodes'],
    ['etcd-manager-main/etcd-manager', 'etcd-manager-main', ''],
    ['aks-cplat/kubelet', 'node', 'aks-cplat'],
  ])('%s is the component %s in the node group "%s"', (PodName, component, node_group) => {
    const container = PodName.split('/')[1];
    expect(labelsOf({ PodName })).toEqual(normalLabels(Object.entries({ component, container, node_group })));
  });

  it('is just a component when it names no container', () => {
    expect(labelsOf({ PodName: 'all-nodes', Resource: 'CPU_Average' })).toEqual({
      Resource: 'CPU_Average',
      component: 'all-nodes',
    });
  });

  it('gives members in row order, with the rules that merged them', () => {
    const pods = ['web-zx9pl/app', 'db-0/db', 'web-6d4f5d4b7f-zx9pq/app'];
    expect(namer.group(tableOfLabels(pods.map((PodName) => ({ PodName }))))).toEqual([
      { labels: { component: 'web', container: 'app' }, rows: [0, 2], rules: ['deployment-pod', 'generated-suffix'] },
      { labels: { component: 'db', container: 'db' }, rows: [1], rules: ['ordinal'] },
    ]);
  });
});

describe('other labels', () => {
  it.each(['node', 'nodeName', 'NODE_NAME', 'instance', 'Host', 'hostname', 'kubernetes_io_hostname'])(
    '%s holds a node',
    (label) => {
      expect(labelsOf({ [label]: 'aks-web-12345678-vmss00000a:9100' })).toEqual({
        [label]: 'aks-web-*:9100',
        node_group: 'aks-web',
      });
    }
  );

  it.each(['pod', 'podName', 'pod_name', 'Pod'])('%s holds a pod, with a node group if it is static', (label) => {
    expect(labelsOf({ [label]: 'web-zx9pl' })).toEqual({ [label]: 'web-*' });
    expect(labelsOf({ [label]: `kube-proxy-${WORKER}` })).toEqual({ [label]: 'kube-proxy-i-*', node_group: 'nodes' });
  });

  it('take the node group from the node before the instance, and from the producer before either', () => {
    const rows: Labels[] = [
      { instance: 'exporter:8080', node: WORKER },
      { node: WORKER, node_group: 'gpu' },
    ];
    expect(rows.map((row) => labelsOf(row).node_group)).toEqual(['nodes', 'gpu']);
  });

  it('are dropped when volatile, so that their rows become members', () => {
    const rows: Labels[] = [
      { To: '91bc3c398fb3c146', uuid: 'a', Verb: 'GET' },
      { To: 'fd422379fda50e48', uuid: 'b', Verb: 'GET' },
    ];
    expect(namer.group(tableOfLabels(rows))).toEqual([
      { labels: { Verb: 'GET' }, rows: [0, 1], rules: ['volatile-label'] },
    ]);
  });

  it('otherwise pass unchanged, whatever they are called, and are absent when empty', () => {
    const row = normalLabels([
      ['Name', 'web-zx9pl'],
      ['__proto__', 'x'],
    ]);
    expect(formatLabels(labelsOf({ ...row, Scope: '', node: '' }))).toBe('Name=web-zx9pl, __proto__=x');
  });

  it('may be missing altogether', () => {
    expect(namer.group({ rowCount: 2, labels: [], columns: [] })).toEqual([{ labels: {}, rows: [0, 1], rules: [] }]);
  });
});

describe('explain and nodeGroupOf', () => {
  it('tell a pod, a static pod and a node apart', () => {
    expect(namer.explain('web-zx9pl')).toEqual({ canonical: 'web-*', rule: 'generated-suffix', component: 'web' });
    expect(namer.explain(` etcd-${MASTER}/etcd\r`)).toEqual({
      canonical: 'etcd-i-*/etcd',
      rule: 'ec2-instance-id',
      component: 'etcd',
      nodeGroup: 'control-plane',
    });
    expect(namer.explain('akswin000001')).toEqual({ canonical: 'akswin*', rule: 'aks-windows', nodeGroup: 'akswin' });
  });

  it.each([
    WORKER,
    'gpu-nodes-us-east1-b-x7k2',
    'kind-worker2',
    'cn-beijing.10.0.0.1',
    'lab-3.example.org',
    'minikube',
  ])('give %s the group of a static pod on it', (node) => {
    expect(namer.nodeGroupOf(node)).toBe(labelsOf({ PodName: `kube-proxy-${node}/kube-proxy` }).node_group);
  });

  it('use the role only where the name tells nothing', () => {
    expect(namer.nodeGroupOf(MASTER, 'control-plane')).toBe('control-plane');
    expect(namer.nodeGroupOf('kind-worker2', 'control-plane')).toBe('kind-worker');
  });
});

describe("a user's rule", () => {
  const racks = { name: 'racks', pattern: 'rack[a-z]+-(gpu|cpu)-[a-z]+', replacement: 'rack*-$1-*', nodeGroup: '$1' };

  it('goes before the built-in rules, which then cut the rest', () => {
    const own = namerWith({ name: 'branch', pattern: 'pr[0-9]+' });
    expect(own.explain('web-pr12-api-zx9pl')).toMatchObject({
      canonical: 'web-*-api-*',
      rule: 'branch, generated-suffix',
    });
  });

  it('keeps a name whole by giving it back', () => {
    expect(namerWith({ name: 'keep', pattern: '^db-\\d$', replacement: '$0' }).explain('db-1').component).toBe('db-1');
  });

  it('names the group of a node, and of the static pods on it', () => {
    const own = namerWith(racks);
    expect(own.nodeGroupOf('rackab-gpu-owl')).toBe('gpu');
    expect(labelsOf({ node: 'rackab-gpu-owl' }, own)).toEqual({ node: 'rack*-gpu-*', node_group: 'gpu' });
    expect(labelsOf({ PodName: 'my-probe-rackab-cpu-elk/main' }, own)).toEqual({
      component: 'my-probe',
      container: 'main',
      node_group: 'cpu',
    });
  });

  it('with a label touches that label alone, be it raw or made by naming', () => {
    const own = namerWith(
      { name: 'spaces', label: 'namespace', pattern: '-[a-z]{6}$', replacement: '-*' },
      { name: 'zones', label: 'node_group', pattern: '-us-east1-.$' },
      { ...racks, label: 'machine' }
    );
    expect(labelsOf({ namespace: 'test-abcdef', pod: 'test-abcdef', machine: 'rackb-gpu-owl' }, own)).toEqual({
      namespace: 'test-*',
      pod: 'test-abcdef',
      machine: 'rack*-gpu-*',
      node_group: 'gpu',
    });
    expect(own.nodeGroupOf('nodes-us-east1-b-x7k2')).toBe('nodes');
  });

  it('may hold a dollar sign that names no group, and a pattern that matches nothing at all', () => {
    expect(namerWith({ name: 'odd', pattern: 'x*', replacement: '$7$' }).explain('axb').canonical).toBe('a$7$b');
  });

  it('changes the fingerprint, as does any change to a built-in rule', () => {
    expect(namerWith().fingerprint).toBe(namer.fingerprint);
    expect(namerWith(racks).fingerprint).not.toBe(namerWith({ ...racks, nodeGroup: 'racks' }).fingerprint);
    const replaced = jest.replaceProperty(BUILT_IN_RULES[0], 'pattern', /other/);
    expect(namerWith().fingerprint).not.toBe(namer.fingerprint);
    replaced.restore();
  });
});
