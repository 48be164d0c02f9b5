import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROMETHEUS_RULES_PATH } from '../../dev/rules/alertRules';
import { alertForQuery } from '../../src/alerting/alertForQuery';
import { GAUGES } from '../../src/alerting/gauges';
import { RULES } from '../../src/alerting/rules';
import { chatText } from '../../src/answers/message';
import { migrateQuery } from '../../src/model/query';
import { builds, perfData } from '../../dev/support/builds';
import { tempDir } from '../../dev/support/tempDir';
import { startServe } from '../serve/startServe';
import { levels, watching } from './stories';

const UNIT_TESTS = PROMETHEUS_RULES_PATH.replace('.yml', '.test.yml');
const run = (program: string, args: string[], input?: Buffer) =>
  execFileSync(program, args, { input, encoding: 'utf8', stdio: 'pipe' });

test("the rules pass promtool's unit tests, which leave none out", () => {
  expect(run('promtool', ['test', 'rules', UNIT_TESTS])).toContain('SUCCESS');
  RULES.forEach(({ name }) =>
    expect(readFileSync(UNIT_TESTS, 'utf8')).toMatch(new RegExp(`alertname(: |=")${name}\\b`))
  );
});

test("the stack's Prometheus and Alertmanager configs are valid", () => {
  expect(run('promtool', ['check', 'config', 'provisioning/prometheus/prometheus.yml'])).toContain('SUCCESS');
  expect(run('amtool', ['check-config', 'provisioning/alertmanager/alertmanager.yml'])).toContain('SUCCESS');
});

describe('the templates beside the shipped Alertmanager config', () => {
  const rendered = (name: string, data: object) =>
    run('amtool', [
      ...['template', 'render', '--template.glob=provisioning/alertmanager/*.tmpl'],
      `--template.text={{ template "${name}" . }}`,
      `--template.data=${join(tempDir({ 'data.json': JSON.stringify(data) }), 'data.json')}`,
    ]);

  it("make Slack's default message the one that notify writes, whatever the labels hold", () => {
    const awkward = '<!channel> <@U1> @all\n[a](http://b) kube-proxy-* &';
    const { title, ...lines } = { title: awkward, jobs: awkward, range: 'a…b', cause: awkward };
    const links = { trend_url: 'http://a/?b&c', explanation_url: '', commits_url: 'x:y', run_url: 'http://a|b><!here' };
    const annotations = { summary: title, ...lines, ...links };
    const data = { commonAnnotations: annotations, alerts: [{ labels: { incident: 'i1' }, annotations }] };
    const text = `*${rendered('slack.default.title', data)}*\n${rendered('slack.default.text', data)}`;
    expect(text).toBe(chatText('i1', { title, ...lines, ...links }));
    expect(text.match(/<.*?>|@\w|\]\(|\*/g)).toEqual(['*', '*', '<http://a/?b&c|Chart>']);
  });

  it("list a job's several alerts, and mark those that have resolved", () => {
    const alert = (status: string, summary: string) => ({
      status,
      labels: { alertname: 'A' },
      annotations: { summary },
    });
    const data = {
      commonLabels: { perf_job: 'aws' },
      alerts: [alert('firing', 'Slow.'), alert('resolved', 'Silent.')],
    };
    expect(rendered('email.default.subject', data)).toBe('2 alerts about aws');
    expect(rendered('slack.default.text', data)).toBe('Slow.\nA\n\nResolved: Silent.\nA');
  });
});

test("the editor's rule is valid whatever the query holds", () => {
  const filters = [{ label: '9 "lives"', operator: '!=', values: ['a"b\\', "c'\n{{"] }];
  const { ruleFile: file } = alertForQuery(migrateQuery({ jobs: ['é', '$job'], metrics: ['*(x'], filters }));
  expect(run('promtool', ['check', 'rules', join(tempDir({ 'own.yml': file }), 'own.yml')])).toContain('1 rules found');
});

test('/metrics is clean under promtool, with every kind of verdict and awkward labels', async () => {
  const step = levels([55, 100], [5, 140]);
  const drift = levels([60, 100]).map((value, day) => value + 1.5 * Math.max(0, day - 20));
  const labels = { job: 'a"b\\c\nd', subResource: 'x', le: '1', quantile: '2', constructor: 'y', 'é/1': 'z' };
  const files = builds(60, (day) => ({
    artifacts: { Latency_load: perfData([labels, { Perc99: step[day] }], [{}, { Perc99: drift[day] }]) },
  }));
  const settings = { slos: [{ name: 'fast', limit: 120 }], ...watching({ maxAgeRuns: 60 }) };
  const config = join(tempDir({ 'config.yml': JSON.stringify(settings) }), 'config.yml');
  const server = await startServe(tempDir(files), tempDir(), '--config', config);
  await server.ready();
  const body = Buffer.from(await server.metrics());
  await server.stop();
  expect(run('promtool', ['check', 'metrics'], body)).toBe('');
  expect(
    body
      .toString()
      .match(/(?<=^# TYPE )\w+/gm)
      ?.sort()
  ).toEqual(Object.keys(GAUGES).sort());
});
