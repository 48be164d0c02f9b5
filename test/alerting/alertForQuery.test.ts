import { parse } from 'yaml';
import { alertForQuery } from '../../src/alerting/alertForQuery';
import { prometheusRule } from '../../src/alerting/ruleForms';
import { regressionRule } from '../../src/alerting/rules';
import { migrateQuery } from '../../src/model/query';

const alertFor = (query: object, settings = {}) => alertForQuery(migrateQuery(query), settings);

test.each<[object, string]>([
  [{ jobs: ['ci-aws'], nodeGroups: ['nodes'] }, 'regression_ratio{perf_job=~"ci-aws|aws", node_group="nodes"}'],
  [{ stats: ['Perc99'], metrics: ['Pod*'] }, '{metric=~"Pod.*", stat=~"Perc99|p99"}'],
  [{ filters: [{ label: 'job', operator: '!=', values: ['a.b', 'c'] }] }, '{label_job!~"a\\\\.b|c"}'],
  [{ filters: [{ label: 'Verb', values: ['"} or up{a="'] }] }, '{Verb="\\"} or up{a=\\""}'],
  [{ filters: [{ label: '', values: ['unfinished'] }] }, 'regression_ratio[15m]'],
  [{ kind: 'changes', detection: { minSize: 0.1 } }, '))) >= 0.1'],
  [{ kind: 'slo', jobs: ['gce'] }, 'perftrends_slo_breach_ratio{perf_job="gce"}'],
])('the rule for %j holds %s', (query, part) => {
  expect(alertFor(query, { aliases: [{ name: 'aws', jobs: ['ci-aws'] }] }).expr).toContain(part);
});

test("a trend's threshold counts only while its field is shown", () => {
  const detection = { minSize: 0.1 };
  expect(alertFor({ detection }).expr).toBe(alertFor({}).expr);
  expect(alertFor({ detection, overlays: ['levels'] }).expr).toBe(`(${alertFor({}).expr}) >= 0.1`);
});

test('the text to copy is the shipped rule with the narrower expression', () => {
  const { ruleFile, expr } = alertFor({ jobs: ["it's: #1\n"] });
  expect(parse(ruleFile).groups[0].rules).toEqual([{ ...prometheusRule(regressionRule()), expr }]);
});

test("the link fills in Grafana's form with the expression and the data source", () => {
  const { newRulePath, expr } = alertFor({ jobs: ['a&b#c'] }, { prometheusUid: 'mimir' });
  const form = JSON.parse(new URL(newRulePath, 'http://grafana.test').searchParams.get('defaults')!);
  expect(form.queries[0]).toMatchObject({ datasourceUid: 'mimir', model: { expr } });
  expect(form.condition).toBe(form.queries[1].refId);
});

test('a note says where the alert would differ from the panel', () => {
  expect(alertFor({ jobs: ['aws'] }).notes).toEqual([]);
  expect(alertFor({ across: 'mean' }).notes).toEqual([expect.stringContaining('maximum of its members')]);
});
