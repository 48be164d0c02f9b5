/** The compose stack and the generated rules, checked as code: their parts must name each other rightly. */
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parse } from 'yaml';
import { alertRules, GRAFANA_RULES_PATH, PROMETHEUS_RULES_PATH } from '../../dev/rules/alertRules';
import { readOptions } from '../../src/grafana/options';
import { readConfig } from '../../src/node/readConfig';
import plugin from '../../src/plugin.json';
import { DEMO_ALIASES } from '../../dev/demo/demoJobs';
import { perftrends } from '../../dev/support/perftrends';

const text = (path: string) => readFileSync(path, 'utf8');
const yaml = (path: string) => parse(text(path));

interface Service {
  build?: { target: string };
  command?: string[];
  ports?: string[];
  volumes?: string[];
  environment?: Record<string, string>;
}
const services: Record<string, Service> = yaml('docker-compose.yml').services;
const [perfTrends, prometheus] = yaml('provisioning/datasources/demo.yml').datasources;
const grafanaRules = yaml(GRAFANA_RULES_PATH).groups[0].rules;

test.each(Object.entries(alertRules()))('%s is what `npm run generate:alerts` writes', (path, written) => {
  expect(text(path)).toBe(written);
});

test("Grafana's rules ask the provisioned Prometheus what Prometheus' own rules ask", () => {
  const own: Array<{ alert: string; expr: string; for?: string }> = yaml(PROMETHEUS_RULES_PATH).groups[0].rules;
  expect(grafanaRules).toMatchObject(
    own.map(({ alert, expr, for: pending = '0s' }) => ({
      title: alert,
      for: pending,
      noDataState: 'OK',
      data: [{ datasourceUid: prometheus.uid, model: { expr } }, { model: { expression: 'A' } }],
    }))
  );
});

test('no $ stands where Grafana would take it for an environment variable', () => {
  const expanded = [
    grafanaRules.map(({ annotations, ...rest }: { annotations: object }) => rest),
    yaml('provisioning/datasources/demo.yml'),
    yaml('provisioning/dashboards/perftrends.yml'),
  ];
  expect(JSON.stringify(expanded)).not.toContain('$');
  expect(grafanaRules[1].annotations.summary).toMatch(/\{\{ \$labels\.perf_job.*\$values\.A\.Value \| humanize/);
});

test("the data source and serve share the demo's aliases, and link to each other", async () => {
  const options = readOptions(perfTrends.jsonData);
  const { aliases, alerts } = await readConfig({ config: 'provisioning/serve/demo.yml' });
  expect([perfTrends.type, options.prometheusUid]).toEqual([plugin.id, prometheus.uid]);
  expect([options.aliases, aliases, alerts.datasourceUid]).toEqual([DEMO_ALIASES, DEMO_ALIASES, perfTrends.uid]);
});

test('every port is bound to loopback', () => {
  const ports = Object.values(services).flatMap(({ ports = [] }) => ports);
  expect(ports.map((port) => port.split(':')[0])).toEqual(Array(5).fill('127.0.0.1'));
});

test('every address in the stack is a port that its service listens on', () => {
  const files = text('provisioning/prometheus/prometheus.yml') + text('provisioning/datasources/demo.yml');
  const addresses = [...files.matchAll(/\b(?!localhost)([a-z]+):(\d{4})\b/g)];
  expect(addresses.length).toBeGreaterThan(4);
  for (const [, name, port] of addresses) {
    expect(JSON.stringify(services[name])).toContain(`:${port}`);
  }
});

test('every mounted file, program and build target exists', () => {
  const all = Object.values(services);
  const words = all.flatMap(({ volumes = [], command = [] }) => [...volumes, ...command]);
  const paths = words.filter((word) => /^(\.|test)\//.test(word)).map((word) => word.split(':')[0]);
  expect(paths.length).toBeGreaterThan(5);
  expect(paths.filter((path) => !existsSync(path))).toEqual([]);
  all.forEach(({ build }) => build && expect(text('Dockerfile')).toContain(` AS ${build.target}\n`));
});

test("Grafana finds the dashboards, and its home, in the image's plugin", () => {
  const { path } = yaml('provisioning/dashboards/perftrends.yml').providers[0].options;
  const home = services.grafana.environment!.GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH;
  expect(text('Dockerfile')).toContain(`/app/dist ${path.replace(/\/dashboards$/, '')}\n`);
  expect(text('Dockerfile')).toContain(`UNSIGNED_PLUGINS=${plugin.id}\n`);
  expect(home).toBe(join(path, basename(home)));
  expect(JSON.parse(text(`src/dashboards/${basename(home)}`)).uid).toBe('perftrends-overview');
});

test('serve accepts the arguments that the stack gives it', async () => {
  // With a config that is not there it ends once its arguments have passed, before it listens or reads.
  const { status, stderr } = await perftrends([...services.serve.command!, '--config=no-such-config.yml']);
  expect([status, stderr]).toEqual([1, expect.stringContaining('Cannot read no-such-config.yml')]);
});
