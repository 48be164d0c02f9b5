/** The Helm chart as real Helm renders it, and what a kubelet and prometheus-operator would make of that. */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { parseAllDocuments, stringify } from 'yaml';
import { tempDir } from '../../dev/support/tempDir';

export const NAMESPACE = 'monitoring';

export function helm(args: string[], values: object): string {
  const all = [...args, 'deploy/chart', '--namespace', NAMESPACE, '--values', '-'];
  const env = { ...process.env, KUBECONFIG: '/dev/null' };
  return execFileSync('helm', all, { input: stringify(values), env, encoding: 'utf8', stdio: 'pipe' });
}

export function render(values: object, release = 'perftrends') {
  const all = parseAllDocuments(helm(['template', release], values)).map((each) => each.toJS());
  const find = (kind: string, suffix = '') =>
    all.find((each) => each.kind === kind && each.metadata.name.endsWith(`perftrends${suffix}`));
  return { all, find };
}
export type Rendered = ReturnType<typeof render>;

/** Gives a container's command line and environment, with a new directory in place of each volume. */
export function mountVolumes({ find }: Rendered) {
  const volumes = { index: tempDir(), triage: tempDir(), config: tempDir(find('ConfigMap').data) };
  return ({ command = [], args = [], env = [], volumeMounts }) => {
    const local = (text: string) =>
      text.replace(/(?<=^|=)\/.*/, (path) => {
        const mount = volumeMounts.find(({ mountPath }) => `${path}/`.startsWith(`${mountPath}/`));
        return mount ? join(volumes[mount.name], path.slice(mount.mountPath.length)) : path;
      });
    return {
      words: [...command, ...args].map(local),
      env: Object.fromEntries(env.map(({ name, value }) => [name, local(value)])),
    };
  };
}

/** Runs a container that ends, such as the first fetch. */
export function runToEnd({ words: [program, ...args], env }: ReturnType<ReturnType<typeof mountVolumes>>): void {
  execFileSync(program, args, { env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', ...env }, stdio: 'pipe' });
}

const snakeCase = (key: string) => key.replace(/(?<=[a-z])[A-Z]/g, '_$&').toLowerCase();

/** `secrets` has the value of each key that the resource refers to. */
function fromOperator(value, secrets: Record<string, string>) {
  if (Array.isArray(value)) {
    return value.map((each) => fromOperator(each, secrets));
  } else if (typeof value !== 'object') {
    return value;
  } else if (value.matchType) {
    return `${value.name} ${value.matchType} ${JSON.stringify(value.value)}`;
  } else if (value.name && value.key) {
    return secrets[value.key];
  }
  const entries = Object.entries(value).map(([key, inner]) =>
    key === 'headers'
      ? [key, Object.fromEntries(inner.map((header) => [header.key, header.value]))]
      : [snakeCase(key).replace(/_match$/, '_matchers'), fromOperator(inner, secrets)]
  );
  return Object.fromEntries(entries);
}

/** The operator confines a resource's route and inhibitions to its namespace, and hangs the route below the cluster's own. */
export function alertmanagerConfigOf({ find }: Rendered, secrets: Record<string, string>) {
  const { metadata, spec } = find('AlertmanagerConfig');
  const { route, inhibit_rules: inhibitions, receivers } = fromOperator(spec, secrets);
  const lists = [route.matchers, ...inhibitions.flatMap((rule) => [rule.source_matchers, rule.target_matchers])];
  lists.forEach((matchers) => matchers.push(`namespace = "${metadata.namespace}"`));
  return {
    route: { receiver: 'null', routes: [{ ...route, continue: true }] },
    inhibit_rules: inhibitions,
    receivers: [{ name: 'null' }, ...receivers],
  };
}

/** The target has the operator's labels, and the `node` that many clusters add to every scrape. */
export function scrapeConfigOf({ find }: Rendered, address: string) {
  const [{ interval, honorLabels, relabelings }] = find('ServiceMonitor').spec.endpoints;
  const { name, namespace } = find('Service').metadata;
  const labels = { namespace, service: name, pod: `${name}-a`, container: 'serve', endpoint: 'http', node: 'node-1' };
  return {
    job_name: `serviceMonitor/${namespace}/${name}/0`,
    scrape_interval: interval,
    honor_labels: honorLabels,
    relabel_configs: fromOperator(relabelings, {}),
    static_configs: [{ targets: [address], labels }],
  };
}
