import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { groups, range } from 'd3-array';
import { parse, stringify } from 'yaml';
import { RULES_PATH } from '../../dev/rules/deschedulerRules';
import { NODE_STAGES, stageNamed } from '../../src/descheduler/stages';
import { tempDir } from '../../dev/support/tempDir';
import { seriesName, type Scenario } from '../../dev/prometheus/nodeMetrics';
import { OPERATOR_RULES } from '../../dev/prometheus/operatorRules';
import { altered, AT_MINUTE_20, NODES, SCORE_AFTER_SPIKE, workedExample } from './workedExample';

function promtool(...args: string[]): string {
  const { status, stdout, stderr, error } = spawnSync('promtool', args, { encoding: 'utf8' });
  return status === 0 ? 'passed' : (error?.message ?? stdout + stderr);
}

function testRules(scenario: Scenario, checks: object[]): string {
  const samples = range(0, 3600, 15).flatMap(scenario);
  const input_series = groups(samples, seriesName).map(([series, metrics]) => ({
    series,
    values: metrics.map(({ value }) => value).join(' '),
  }));
  const tests = [{ interval: '15s', input_series, promql_expr_test: checks }];
  const file = stringify({ rule_files: [resolve(RULES_PATH)], evaluation_interval: '30s', tests });
  return promtool('test', 'rules', resolve(tempDir({ 'test.yml': file }), 'test.yml'));
}

/** To six decimals, since promtool compares exactly. */
function reads(stage: string, values: number[], minute = 20) {
  return {
    expr: `round(1e6 * ${stageNamed(stage).record})`,
    eval_time: `${minute}m`,
    exp_samples: values.map((value, node) => ({
      labels: `{instance="${NODES[node]}"}`,
      value: Math.round(1e6 * value),
    })),
  };
}

function fires(alert: string, nodes: string[], minute: number) {
  return {
    expr: `count by (instance) (ALERTS{alertname="${alert}", alertstate="firing"})`,
    eval_time: `${minute}m`,
    exp_samples: nodes.map((node) => ({ labels: `{instance="${node}"}`, value: 1 })),
  };
}

test("the file is valid and records the operator's 24 names", () => {
  const [{ rules }] = parse(readFileSync(RULES_PATH, 'utf8')).groups;
  expect(rules.map(({ record }: { record: string }) => record).sort()).toEqual(OPERATOR_RULES[24].toSorted());
  expect(promtool('check', 'rules', '--lint-fatal', RULES_PATH)).toBe('passed');
});

test('the worked example comes out at every stage, and the cooldown ends by minute 26', () => {
  const means = { 'utilization:cpu': 0.5, 'utilization:memory': 0.55, 'pressure:cpu': 0.05, 'pressure:memory': 0.02 };
  const checks = [
    ...NODE_STAGES.map(({ id }) => reads(id, AT_MINUTE_20[id])),
    ...Object.entries(means).map(([name, mean]) => ({
      expr: `round(1e6 * descheduler:averageworkers${name}:avg1m)`,
      eval_time: '20m',
      exp_samples: [{ labels: '{}', value: Math.round(1e6 * mean) }],
    })),
    reads('cooldown', [1, 1, 1, 1], 26),
  ];
  expect(testRules(workedExample(), checks)).toBe('passed');
});

test('a spike moves the one-minute score and not the filtered one', () => {
  const checks = [reads('score', SCORE_AFTER_SPIKE), reads('filteredScore', AT_MINUTE_20.filteredScore)];
  expect(testRules(workedExample({ spike: true }), checks)).toBe('passed');
  expect(testRules(workedExample(), checks)).toContain('FAILED');
});

test('twelve evictions leave the cooldown at its floor', () => {
  expect(testRules(workedExample({ evictions: [12, 0, 0, 0] }), [reads('cooldown', [0.01, 1, 1, 1])])).toBe('passed');
});

test.each([
  ['the old name alone', ['descheduler_pods_evicted']],
  ['both names', ['descheduler_pods_evicted', 'descheduler_pods_evicted_total']],
])('evictions count once under %s', (_, names) => {
  const scenario = altered(workedExample(), (metric) =>
    metric.name.startsWith('descheduler') ? names.map((name) => ({ ...metric, name })) : metric
  );
  expect(testRules(scenario, [reads('evictions', AT_MINUTE_20.evictions)])).toBe('passed');
});

test('without workers there is no score, rather than a healthy zero', () => {
  const scenario = altered(workedExample(), (metric) => (metric.name === 'kube_node_role' ? [] : metric));
  expect(testRules(scenario, [reads('score', []), reads('cpuUse', AT_MINUTE_20.cpuUse)])).toBe('passed');
});

test('the combined rule turns to pressure once the workers are busy', () => {
  const busy = altered(workedExample(), (metric) =>
    metric.name === 'node_cpu_seconds_total' ? { ...metric, value: metric.value / 10 } : metric
  );
  expect(testRules(busy, [reads('combined', [0.2, 0.08, 0.02, 0])])).toBe('passed');
});

test('nodes that stay over the line alert after half an hour, and one burst of evictions is no churn', () => {
  const checks = [
    fires('DeschedulerNodeStaysOverloaded', [], 25),
    fires('DeschedulerNodeStaysOverloaded', ['a', 'b'], 35),
    fires('DeschedulerEvictionChurn', [], 50),
  ];
  expect(testRules(workedExample(), checks)).toBe('passed');
});

test('an eviction every two minutes is churn', () => {
  const churning = altered(workedExample(), (metric, seconds) =>
    metric.name.startsWith('descheduler') && metric.labels.node === 'c'
      ? { ...metric, value: Math.floor(seconds / 120) }
      : metric
  );
  expect(testRules(churning, [fires('DeschedulerEvictionChurn', ['c'], 50)])).toBe('passed');
});
