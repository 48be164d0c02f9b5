/** What the chart renders. `test/alerting/notification.servers.test.ts` runs it, all the way to a message. */
import { readFileSync, renameSync } from 'node:fs';
import { basename } from 'node:path';
import { parse } from 'yaml';
import { DASHBOARDS } from '../../dev/dashboards/dashboards';
import { startOf } from '../../dev/support/builds';
import { perftrends } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { version } from '../../package.json';
import { readOptions } from '../../src/grafana/options';
import { configSchema } from '../../src/model/config';
import plugin from '../../src/plugin.json';
import { regressed, story } from '../alerting/stories';
import { startServe } from '../serve/startServe';
import { headed } from '../support/docExamples';
import { gitHistory } from '../support/gitHistory';
import { helm, mountVolumes, NAMESPACE, render, runToEnd } from './chart';

const source = 'gs://bucket/logs';
const EVERYTHING = {
  source,
  jobs: ['ci-*'],
  config: {
    namingRules: [{ name: 'pool', pattern: '^(pool)-\\d+$', replacement: '$1-*' }],
    retention: {},
    alerts: { maxSeries: 1_000_000 },
  },
  shards: 4,
  envSecret: 'credentials',
  pod: { serviceAccountName: 'reader' },
  volume: { storageClass: 'nfs' },
  repo: { url: 'https://git.test/code' },
  triage: { url: 'https://git.test/decisions' },
  receiver: {
    slackConfigs: [{ apiURL: { name: 'slack', key: 'url' }, title: 'Our own' }],
    emailConfigs: [{ to: 'team@example.com' }],
  },
};
const [least, most] = [render({ source }), render(EVERYTHING, '2024')];

/** The schemas let an unknown key pass, but never read it. So a key that goes unread is one that Kubernetes lacks. */
function faultsOf(manifest): string[] {
  // The operator's schema leaves nested routes open, so each is checked in the place of the first.
  const { routes, ...route } = manifest.spec?.route ?? {};
  if (routes) {
    return [route, ...routes].flatMap((each) => faultsOf({ ...manifest, spec: { ...manifest.spec, route: each } }));
  }
  const unread = new Set<string>();
  const watched = (value, path: string) => {
    if (typeof value !== 'object') {
      return value;
    }
    const copy = Array.isArray(value) ? [] : {};
    for (const [key, inner] of Object.entries(value)) {
      const child = watched(inner, `${path}/${key}`);
      unread.add(`${path}/${key}`);
      Object.defineProperty(copy, key, { enumerable: true, get: () => (unread.delete(`${path}/${key}`), child) });
    }
    return copy;
  };
  const library = manifest.apiVersion.includes('coreos')
    ? '@kubernetes-models/prometheus-operator'
    : 'kubernetes-models';
  const model = require(`${library}/${manifest.apiVersion}/${manifest.kind}`)[manifest.kind];
  try {
    model.prototype.validate.call(watched(manifest, ''));
    return [...unread];
  } catch (error) {
    return [...error.errors.map(({ instancePath }) => instancePath), ...unread];
  }
}

test('with a source alone it passes lint, and brings the server, its monitoring and what Grafana needs', () => {
  expect(helm(['lint', '--strict'], { source })).toContain('0 chart(s) failed');
  expect(least.all.map(({ kind }) => kind).sort()).toEqual([
    ...['AlertmanagerConfig', 'ConfigMap', 'ConfigMap', 'ConfigMap', 'Deployment', 'PersistentVolumeClaim'],
    ...['PrometheusRule', 'Service', 'ServiceMonitor'],
  ]);
});

test("its version is the package's", () => {
  expect(parse(readFileSync('deploy/chart/Chart.yaml', 'utf8')).version).toBe(version);
});

test.each([
  [{}, 'Set source'],
  [{ source, volume: null }, 'volume is empty'],
  [{ source, shard: 2 }, "'shard'"],
  [{ source, receiver: { slack_configs: [] } }, 'slack_configs'],
])('the values %j are refused by name', (values, name) => {
  expect(() => render(values)).toThrow(name);
});

test('sections whose lines are all commented out change nothing', () => {
  const empty = { config: { alerts: null }, pod: null, repo: null, triage: null, receiver: null };
  expect(render({ source, ...empty }).all).toEqual(least.all);
});

test("all that it renders fits the schemas of Kubernetes and the operator, with the manual's values too", () => {
  const examples = headed('# values.yaml').map((text) => render({ source, ...parse(text) }));
  expect(examples).not.toEqual([]);
  expect([least, most, ...examples].flatMap(({ all }) => all.flatMap(faultsOf))).toEqual([]);
});

test('that check finds a wrong type and a misspelt key', () => {
  const manifest = structuredClone(most.find('CronJob', '-index'));
  Object.assign(manifest.spec.jobTemplate.spec, { completions: 'four', paralelism: 4 });
  expect(new Set(faultsOf(manifest))).toEqual(
    new Set(['/spec/jobTemplate/spec/completions', '/spec/jobTemplate/spec/paralelism'])
  );
});

test('the monitor, the service, the probes and the volume lead to the server', () => {
  const { metadata, spec: pod } = least.find('Deployment').spec.template;
  const [{ args, ports, readinessProbe }] = pod.containers;
  const [service, monitor] = [least.find('Service'), least.find('ServiceMonitor').spec];
  expect([monitor.selector.matchLabels, service.spec.selector]).toEqual([service.metadata.labels, metadata.labels]);
  expect(service.spec.ports).toMatchObject([{ name: monitor.endpoints[0].port, targetPort: ports[0].name }]);
  expect(args).toContain(`--listen=0.0.0.0:${ports[0].containerPort}`);
  expect(readinessProbe.httpGet).toEqual({ path: '/readyz', port: ports[0].name });
  expect(pod.volumes[0].persistentVolumeClaim.claimName).toBe(
    least.find('PersistentVolumeClaim', '-index').metadata.name
  );
});

test('an existing claim takes the place of a new one, and a cluster without the operator gets none of its resources', () => {
  const off = { enabled: false };
  const { all, find } = render({ source, volume: { existingClaim: 'old' }, monitoring: off, grafana: off });
  expect(all.map(({ kind }) => kind).sort()).toEqual(['ConfigMap', 'Deployment', 'Service']);
  expect(find('Deployment').spec.template.spec.volumes[0].persistentVolumeClaim).toEqual({ claimName: 'old' });
});

test("Grafana's sidecar gets a data source with the settings of serve, and the current dashboards", () => {
  const { metadata, data } = most.find('ConfigMap', '-datasource');
  // Grafana expands each $NAME from its environment, and makes $$ a plain $.
  const expanded = Object.values<string>(data)[0].replace(/\$(\$?)\w*/g, (text, kept) => (kept ? text.slice(1) : ''));
  const [{ type, uid, url, jsonData }] = parse(expanded).datasources;
  const {
    alerts,
    retention: _,
    ...settings
  } = configSchema.parse(parse(most.find('ConfigMap').data['perftrends.yml']));
  expect(readOptions(jsonData)).toMatchObject({ ...settings, source: 'index', address: url });
  expect(settings.namingRules).toMatchObject([{ replacement: '$1-*' }]);
  expect(alerts).toMatchObject({ datasourceUid: uid, maxSeries: 1_000_000 });
  expect([type, url]).toEqual([plugin.id, `http://2024-perftrends.${NAMESPACE}.svc:8080`]);

  const dashboards = least.find('ConfigMap', '-dashboards');
  expect({ ...metadata.labels, ...dashboards.metadata.labels }).toMatchObject({
    grafana_datasource: '1',
    grafana_dashboard: '1',
  });
  // `npm run generate:dashboards` writes the chart's copies.
  expect(
    Object.fromEntries(Object.entries<string>(dashboards.data).map(([name, text]) => [name, JSON.parse(text)]))
  ).toEqual(Object.fromEntries(DASHBOARDS.map(([path, dashboard]) => [`perftrends-${basename(path)}`, dashboard])));
});

test("a release's rules ask only about its own server, and a receiver's own keys win over the templates", () => {
  const selectors = most
    .find('PrometheusRule')
    .spec.groups[0].rules.flatMap(({ expr }) => expr.match(/perftrends_\w+[^,)}]*/g));
  expect(new Set(selectors.map((text) => text.replace(/^\w+/, '')))).toEqual(
    new Set([`{job="${NAMESPACE}/2024-perftrends"`])
  );
  expect(most.find('AlertmanagerConfig').spec.receivers[0].slackConfigs).toMatchObject([
    { title: 'Our own', text: expect.stringContaining('Likeliest cause'), sendResolved: true },
  ]);
});

test('the shards together index every job, and serve judges what they wrote', async () => {
  const jobs = ['a', 'b', 'c', 'd'];
  const chart = render({
    source: tempDir(Object.assign({}, ...jobs.map((job) => story(regressed(), job)))),
    shards: 2,
  });
  const inPod = mountVolumes(chart);
  const { completions, template } = chart.find('CronJob', '-index').spec.jobTemplate.spec;
  for (let shard = 0; shard < completions; shard++) {
    const args = inPod(template.spec.containers[0]).words.map((arg) => arg.replace('$(JOB_COMPLETION_INDEX)', shard));
    expect((await perftrends(args)).status).toBe(0);
  }
  const [, index, ...flags] = inPod(chart.find('Deployment').spec.template.spec.containers[0]).words;
  const server = await startServe(index, index, ...flags, '--listen=0');
  await server.ready();
  expect(await server.metrics()).toMatch(/^perftrends_incident_info.*jobs="a, b, c, d"/m);
  await server.stop();
});

test('a fetch follows a rewritten branch, and one that fails keeps the clone and the triage file', () => {
  const origin = gitHistory();
  const commit = (text: string) => origin.commit(startOf(0), text, { 'ops/decisions.yml': `# ${text}\n` });
  const git = { url: `file://${origin.directory}`, branch: 'main' };
  const chart = render({ source, repo: git, triage: { ...git, path: 'ops/decisions.yml' } });
  const fetcher = mountVolumes(chart)(chart.find('Deployment').spec.template.spec.initContainers[0]);
  const fetched = () => {
    runToEnd(fetcher);
    return [
      origin.git('-C', fetcher.env.REPO_DIR, 'log', '--format=%s'),
      readFileSync(fetcher.env.TRIAGE_FILE, 'utf8'),
    ];
  };
  const first = commit('first');
  commit('second');
  expect(fetched()).toEqual(['second\nfirst', '# second\n']);
  origin.git('reset', '--hard', first);
  commit('other');
  expect(fetched()).toEqual(['other\nfirst', '# other\n']);
  renameSync(`${origin.directory}/.git`, `${origin.directory}/away`);
  expect(fetched()).toEqual(['other\nfirst', '# other\n']);
});
