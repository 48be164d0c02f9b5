import { jitter, POD_SUFFIX, randomText } from './chance';
import type { DemoRun } from './demoRuns';
import { drift, olderRegression, recentRegression, type DemoEvent } from './plot';

interface Container {
  /** `<pod>/<container>`, as ClusterLoader2 writes it. */
  name: string;
  /** What stays the same from run to run; containers of one kind rise and fall together. */
  kind: string;
  cores: number;
  mebibytes: number;
  memoryEvent?: DemoEvent;
}

const WORKERS = 20;
/** Each percentile over time, as a share of the peak. */
const SHARES = { 50: 0.82, 90: 0.94, 99: 0.99, 100: 1 };

/** The content of a ResourceUsageSummary file. */
export function resourceUsage(run: DemoRun): object {
  const peaks = containersOf(run).map(({ name, kind, cores, mebibytes, memoryEvent }) => {
    const level = (resource: string, spread: number) =>
      run.job.cost * jitter(`${keyOf(run)} ${kind} ${resource}`, spread) * jitter(`${keyOf(run)} ${name}`, 0.005);
    const bytes = mebibytes * 2 ** 20 * level('memory', 0.012) * (memoryEvent?.(run) ?? 1);
    return { name, cores: cores * level('CPU', 0.03), bytes };
  });
  return Object.fromEntries(
    Object.entries(SHARES).map(([percentile, share]) => [
      percentile,
      peaks.map(({ name, cores, bytes }) => ({
        Name: name,
        CPU: Number((cores * share).toPrecision(5)),
        Mem: Math.round(bytes * share),
      })),
    ])
  );
}

const keyOf = ({ job, age }: DemoRun) => `${job.name} ${age}`;

function containersOf(run: DemoRun): Container[] {
  const key = keyOf(run);
  const controlPlane = run.job.nodeName('control-plane', key);
  const onControlPlane = (component: string, cores: number, mebibytes: number, memoryEvent?: DemoEvent) => ({
    name: `${component}-${controlPlane}/${component}`,
    kind: component,
    cores,
    mebibytes,
    memoryEvent,
  });
  const workers = Array.from({ length: WORKERS }, (_, index) => run.job.nodeName('nodes', `${key} ${index}`));
  const dnsPods = [1, 2].map((index) => `coredns-7d9c6b8f54-${randomText(`${key} dns ${index}`, POD_SUFFIX, 5)}`);
  return [
    onControlPlane('kube-apiserver', 2.4, 3100, olderRegression),
    onControlPlane('kube-controller-manager', 0.6, 520),
    onControlPlane('kube-scheduler', 0.35, 240),
    onControlPlane('etcd', 0.9, 880, drift),
    onControlPlane('kube-proxy', 0.02, 44),
    ...workers.map((node) => ({
      name: `kube-proxy-${node}/kube-proxy`,
      kind: 'worker proxy',
      cores: 0.05,
      mebibytes: 68,
      memoryEvent: recentRegression,
    })),
    ...dnsPods.map((pod) => ({ name: `${pod}/coredns`, kind: 'dns', cores: 0.03, mebibytes: 52 })),
  ];
}
