/** The synthetic clusters that the queries are tested on. Most are the worked example with one thing changed. */
import { range } from 'd3-array';
import type { Labels } from '../../src/model/labels';
import { simulateCluster } from '../../dev/demo/cluster/simulation';
import type { Metric, Scenario } from '../../dev/prometheus/nodeMetrics';
import { OPERATOR_RULES } from '../../dev/prometheus/operatorRules';
import type { Cluster } from '../../dev/prometheus/recordClusters';
import { changedCluster, MINUTES } from './changedCluster';
import { altered, NODES, workedExample } from './workedExample';

const example = workedExample();
const nodeOf = ({ labels }: Metric) => labels.node ?? labels.instance;
const withLabels = (metric: Metric, labels: Labels) => ({ ...metric, labels: { ...metric.labels, ...labels } });
const renamed = (metric: Metric, name: string) =>
  withLabels(metric, { [metric.labels.node ? 'node' : 'instance']: name });

function without(unwanted: (metric: Metric, seconds: number) => boolean): Scenario {
  return altered(example, (metric, seconds) => (unwanted(metric, seconds) ? [] : metric));
}

function withInstances(suffix: string): Scenario {
  return altered(example, (metric) => (metric.labels.node ? metric : renamed(metric, nodeOf(metric) + suffix)));
}

/** The demo's cluster from just before its hot node heats up, with rules that run 7.3 s after each half minute. */
function changing(rules: string[]): Cluster {
  const read = simulateCluster(0, 30 * 60_000);
  return { scenario: (seconds) => read(seconds * 1000), minutes: 60, rules, rulesFromMs: 7_300 };
}

const NAMES = ['nodes-us-east1-b-4xzp', 'nodes-us-east1-b-9m3c', 'i-03f1c9a27be4d6058', 'i-0a86d20f5c7e913b4'];

/** Real names, and a control plane node that is as loaded as `a`. */
const named = altered(example, (metric) => {
  const worker = renamed(metric, NAMES[NODES.indexOf(nodeOf(metric))]);
  const master = withLabels(renamed(metric, 'i-0e5b7c4190ad38f26'), metric.labels.role ? { role: 'master' } : {});
  return nodeOf(metric) === 'a' ? [worker, master] : worker;
});

/** `a` runs no virtual machines, and `d` is cordoned. */
const kubevirt: Scenario = (seconds) => [
  ...example(seconds),
  ...NODES.flatMap((node): Metric[] => [
    { name: 'kube_node_labels', labels: { node, label_kubevirt_io_schedulable: String(node !== 'a') }, value: 1 },
    { name: 'kube_node_spec_unschedulable', labels: { node }, value: node === 'd' ? 1 : 0 },
  ]),
];

/** 600 idle nodes whose names come before those of the example's. */
const crowded = altered(example, (metric) =>
  nodeOf(metric) === 'd' ? range(600).map((index) => renamed(metric, `0-${index}`)) : metric
);

const noWorkers = without(({ name }) => name === 'kube_node_role');

/** What the operator's own rules record where no node is a worker. */
const healthyZeros: Scenario = (seconds) => [
  ...noWorkers(seconds),
  ...NODES.map((instance) => ({
    name: 'descheduler:node:linear_amplified_ideal_point_positive_distance:k3:avg1m',
    labels: { instance },
    value: 0,
  })),
];

export const RULE_SETS = {
  rules0: { scenario: example },
  rules4: { scenario: example, rules: OPERATOR_RULES[4] },
  rules15: { scenario: example, rules: OPERATOR_RULES[15] },
  rules24: { scenario: example, rules: OPERATOR_RULES[24] },
} satisfies Record<string, Cluster>;

export const CLUSTERS = {
  ...RULE_SETS,
  lateRules: { scenario: example, rules: OPERATOR_RULES[24], rulesFromMs: 20 * 60_000 },
  spike: { scenario: workedExample({ spike: true }), rules: OPERATOR_RULES[24] },
  changing0: changing([]),
  changing15: changing(OPERATOR_RULES[15]),
  changing24: changing(OPERATOR_RULES[24]),
  named: { scenario: named },
  kubevirt: { scenario: kubevirt },
  crowded: { scenario: crowded, minutes: 1 },
  noWorkers: { scenario: noWorkers },
  healthyZeros: { scenario: healthyZeros },
  noPressure: { scenario: without((metric) => metric.name.includes('pressure') && nodeOf(metric) > 'b') },
  silentNode: { scenario: without(({ labels }) => labels.instance === 'd') },
  noCounter: { scenario: without(({ name }) => name.startsWith('descheduler')) },
  ports: { scenario: withInstances(':9100') },
  otherNames: { scenario: withInstances('.example.com') },
  outage: { scenario: without((_, seconds) => seconds > 10 * 60 && seconds < 14 * 60) },
  changed: { scenario: changedCluster, minutes: MINUTES },
  empty: { scenario: () => [] },
} satisfies Record<string, Cluster>;

export type ClusterName = keyof typeof CLUSTERS;
