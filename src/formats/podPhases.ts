/** The phases of a pod's start. They are timed in whole seconds, so zeros may be an answer, or may be no measurement. */
import { groups } from 'd3-array';
import { keyIn } from './fields';
import type { ReportProblem } from './format';
import { blanked, isAllZero, type Item } from './items';

const WATCHED = ['run_to_watch', 'schedule_to_watch', 'pod_startup'];

/** The phases that lie within each, as ClusterLoader2 and kube-burner name them. */
const PARTS = new Map([
  ['pod_startup', ['create_to_schedule', 'schedule_to_run', 'run_to_watch', 'schedule_to_watch']],
  ['schedule_to_watch', ['schedule_to_run', 'run_to_watch']],
  ['Initialized', ['PodScheduled']],
  ['PodReadyToStartContainers', ['PodScheduled']],
  ['ContainersReady', ['PodScheduled', 'Initialized', 'PodReadyToStartContainers']],
  ['Ready', ['PodScheduled', 'Initialized', 'PodReadyToStartContainers', 'ContainersReady']],
]);

export function isPhase(name: string): boolean {
  return /_to_|^pod_startup$/.test(name);
}

/** Makes a gap of each phase that is all zeros though a part of it took time. `label` holds the phase's name. */
export function withoutUnmeasuredPhases<I extends Item>(items: I[], label: string, report: ReportProblem): I[] {
  const phases = items.flatMap((item) => {
    const key = keyIn(item.labels, label);
    return key ? [{ item, name: item.labels[key], pods: JSON.stringify({ ...item.labels, [key]: '' }) }] : [];
  });
  const unmeasured = groups(phases, ({ pods }) => pods).flatMap(([, own]) => unmeasuredAmong(own));
  if (unmeasured.length === 0) {
    return items;
  }
  const names = [...new Set(unmeasured.map(({ name }) => name))].sort().join(', ');
  report(
    `Not measured, and left out: ${names}. The file has only zeros there, though a part of that time took longer.`
  );
  const gaps = new Set(unmeasured.map(({ item }) => item));
  return items.map((item) => (gaps.has(item) ? { ...item, measures: blanked(item.measures) } : item));
}

function unmeasuredAmong(phases: Array<{ item: Item; name: string }>) {
  const lasting = new Set(
    phases.filter(({ item }) => item.measures.some(({ value }) => value > 0)).map(({ name }) => name)
  );
  const zeros = phases.filter(({ item }) => isAllZero(item.measures));
  const names = new Set(phases.map(({ name }) => name));
  const tooShort = zeros.filter(({ name }) => partsOf(name, names).some((part) => lasting.has(part)));
  // The watch is timed finely, so it was missed altogether if nothing that ends in it has a length.
  const missedWatch = tooShort.length > 0 && !WATCHED.some((name) => lasting.has(name));
  return zeros.filter((phase) => tooShort.includes(phase) || (missedWatch && WATCHED.includes(phase.name)));
}

/** Any `a_to_c` is made of an `a_to_b` and a `b_to_c`, as in the life of a Job. */
function partsOf(phase: string, names: Set<string>): string[] {
  const [from, to] = phase.split('_to_');
  const halves = (to === undefined ? [] : [...names]).flatMap((name) => {
    const [start, middle] = name.split('_to_');
    return start === from && names.has(`${middle}_to_${to}`) ? [name, `${middle}_to_${to}`] : [];
  });
  return PARTS.get(phase) ?? halves;
}
