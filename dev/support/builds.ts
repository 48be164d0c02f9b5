/** Builds small synthetic Prow trees, as the files that `tempDir` takes. */
import type { Files } from './tempDir';

export const DAY_MS = 86_400_000;
export const FIRST_START = Date.parse('2025-01-06T12:00:00Z');

export interface BuildOptions {
  job?: string;
  /** `running` leaves out `finished.json`. */
  result?: 'SUCCESS' | 'FAILURE' | 'ABORTED' | 'running';
  commit?: string;
  metadata?: object;
  /** By metric. Text is written as it is, anything else as JSON. */
  artifacts?: Record<string, unknown>;
}

export const startOf = (day: number) => FIRST_START + day * DAY_MS;

/** The snowflake id of the build that starts so many days after the first. */
export const idOf = (day: number) => String(BigInt(startOf(day) - 1288834974657) << BigInt(22));

export const commitOf = (day: number) => (day + 1).toString(16).padStart(40, 'c');

export function artifactPath(day: number, metric: string, job = 'load'): string {
  return `${job}/${idOf(day)}/artifacts/${metric}_${new Date(startOf(day) + 60_000).toISOString().slice(0, 19)}Z.json`;
}

export function build(day: number, options: BuildOptions = {}): Files {
  const { job = 'load', result = 'SUCCESS', commit = commitOf(day), metadata, artifacts = {} } = options;
  const folder = `${job}/${idOf(day)}`;
  const timestamp = startOf(day) / 1000;
  const started = { timestamp, repos: { 'kubernetes/kubernetes': 'master' }, 'repo-commit': commit };
  const finished = { timestamp: timestamp + 3600, passed: result === 'SUCCESS', result, metadata };
  const contents: Record<string, unknown> = {
    [`${folder}/started.json`]: started,
    ...(result !== 'running' && { [`${folder}/finished.json`]: finished }),
    [`${folder}/build-log.txt`]: 'log',
    ...Object.fromEntries(Object.entries(artifacts).map(([metric, body]) => [artifactPath(day, metric, job), body])),
  };
  return Object.fromEntries(
    Object.entries(contents).map(([path, body]) => [path, typeof body === 'string' ? body : JSON.stringify(body)])
  );
}

/** One build a day. */
export function builds(count: number, optionsOf: (day: number) => BuildOptions): Files {
  return Object.assign({}, ...Array.from({ length: count }, (_, day) => build(day, optionsOf(day))));
}

export function perfData(
  ...items: Array<[labels: Record<string, string>, data: Record<string, number>, unit?: string]>
) {
  return { version: 'v1', dataItems: items.map(([labels, data, unit = 'ms']) => ({ labels, data, unit })) };
}

/** One latency, as a build's artifacts. */
export const latency = (p99: number) => ({ Latency_load: perfData([{ Verb: 'LIST' }, { Perc99: p99 }]) });

/** A ResourceUsageSummary from each container's memory. */
export function usage(memory: Record<string, number>) {
  return { 99: Object.entries(memory).map(([Name, Mem]) => ({ Name, CPU: Mem / 1000, Mem })) };
}

export const instanceId = (day: number, node: number) => `i-0${(day * 1000 + node).toString(16).padStart(16, 'a')}`;

/** A cluster on AWS whose node names are new every day. The workers' kube-proxies use 100, 200 and 600, plus the day. */
export function awsUsage(day: number) {
  const [controlPlane, ...workers] = [0, 1, 2, 3].map((node) => instanceId(day, node));
  return usage({
    [`kube-apiserver-${controlPlane}/kube-apiserver`]: 9000,
    [`kube-proxy-${controlPlane}/kube-proxy`]: 50,
    ...Object.fromEntries(
      workers.map((node, index) => [`kube-proxy-${node}/kube-proxy`, [100, 200, 600][index] + day])
    ),
  });
}

/** Repeatable noise of up to two percent. */
export const wobble = (day: number) => 1 + 0.02 * Math.sin(day * day * 12.9898);
