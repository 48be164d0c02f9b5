/** The contents of the demo's latency and throughput files. */
import { jitter } from './chance';
import type { DemoRun } from './demoRuns';
import { improvement, loneSpike, olderRegression, sloBreach, type DemoEvent } from './plot';

const API_CALLS: Array<{ Verb: string; Resource: string; Scope: string; p99: number; event?: DemoEvent }> = [
  { Verb: 'LIST', Resource: 'pods', Scope: 'cluster', p99: 19_000, event: sloBreach },
  { Verb: 'LIST', Resource: 'pods', Scope: 'namespace', p99: 2600, event: olderRegression },
  { Verb: 'LIST', Resource: 'nodes', Scope: 'cluster', p99: 1400 },
  { Verb: 'GET', Resource: 'pods', Scope: 'resource', p99: 48 },
  { Verb: 'POST', Resource: 'pods', Scope: 'resource', p99: 410 },
  { Verb: 'DELETE', Resource: 'pods', Scope: 'resource', p99: 290 },
  { Verb: 'PUT', Resource: 'leases', Scope: 'resource', p99: 75 },
];

const STARTUP_PHASES: Array<{ Metric: string; p99: number; event?: DemoEvent }> = [
  { Metric: 'create_to_schedule', p99: 320 },
  { Metric: 'schedule_to_run', p99: 1900, event: loneSpike },
  { Metric: 'run_to_watch', p99: 1100 },
  { Metric: 'pod_startup', p99: 3100, event: loneSpike },
];

const noise = ({ job, age }: DemoRun, what: string, spread: number) => jitter(`${job.name} ${age} ${what}`, spread);
const rounded = (value: number) => Number(value.toPrecision(5));

function latency(run: DemoRun, what: string, usualP99: number, event?: DemoEvent) {
  const p99 = usualP99 * run.job.cost * noise(run, what, 0.025) * (event?.(run) ?? 1);
  return { data: { Perc50: rounded(p99 * 0.3), Perc90: rounded(p99 * 0.65), Perc99: rounded(p99) }, unit: 'ms' };
}

export function apiResponsiveness(run: DemoRun): object {
  const dataItems = API_CALLS.map(({ p99, event, ...call }) => {
    const what = Object.values(call).join(' ');
    const Count = String(Math.round(4000 * noise(run, `${what} count`, 0.01)));
    const SlowCount = event === sloBreach && sloBreach(run) > 1 ? '57' : '0';
    return { ...latency(run, what, p99, event), labels: { ...call, Subresource: '', Count, SlowCount } };
  });
  return { version: 'v1', dataItems };
}

export function podStartupLatency(run: DemoRun): object {
  const dataItems = STARTUP_PHASES.map(({ Metric, p99, event }) => ({
    ...latency(run, Metric, p99, event),
    labels: { Metric },
  }));
  return { version: '1.0', dataItems };
}

export function schedulingThroughput(run: DemoRun): object {
  const max = (110 / run.job.cost) * noise(run, 'throughput', 0.025) * improvement(run);
  return { perc50: rounded(max * 0.8), perc90: rounded(max * 0.92), perc99: rounded(max * 0.98), max: rounded(max) };
}
