/**
 * What is plain on a graph, found by strict rank tests that see the whole history. Nobody labelled these series, so the
 * labels leave out much that is real: look at the graph before you believe a miss.
 */
import { sort, sum } from 'd3-array';
import { levelOf } from '../../../src/analysis/baseline';
import type { History } from './histories';

/** Values on each side, and the z-score of Mann and Whitney's test that they must reach. */
const STEP = { before: 40, after: 40, z: 6 };
const JUMP = { before: 30, after: 10, z: 4.4 };
/** The medians of the two sides must also be this far apart. */
const SMALLEST_CHANGE = 0.1;
/** Rises that are at most this many runs apart are one event. */
const EVENT_RUNS = 5;

export interface Edge {
  series: string;
  run: number;
  isUp: boolean;
}

export interface Labels {
  steps: Edge[];
  /** Rises that came together. Only an event with a step must be heard: the others may have been brief. */
  events: Array<{ rises: Edge[]; hasStep: boolean }>;
}

export function labelHistory({ series }: History): Labels {
  const [steps, jumps] = [STEP, JUMP].map((test) => [...series].flatMap(([name, all]) => edgesOf(name, all, test)));
  const events: Labels['events'] = [];
  for (const rise of sort([...steps, ...jumps], ({ run }) => run).filter(({ isUp }) => isUp)) {
    const latest = events.at(-1)?.rises.at(-1)?.run ?? -Infinity;
    if (rise.run - latest > EVENT_RUNS) {
      events.push({ rises: [], hasStep: false });
    }
    const event = events[events.length - 1];
    event.rises.push(rise);
    event.hasStep ||= steps.includes(rise);
  }
  return { steps, events };
}

/** The strongest edges first, each keeping weaker ones of its direction away from it. */
function edgesOf(series: string, all: Array<number | null>, test: typeof STEP): Edge[] {
  const runs = all.flatMap((value, run) => (value === null ? [] : run));
  const values = all.filter((value) => value !== null);
  const candidates = values.map((_, at) => ({ at, z: zAt(values, at, test) })).filter(({ z }) => Math.abs(z) >= test.z);
  const edges: typeof candidates = [];
  for (const edge of sort(candidates, ({ z }) => -Math.abs(z))) {
    if (!edges.some(({ at, z }) => z * edge.z > 0 && Math.abs(at - edge.at) < test.before)) {
      edges.push(edge);
    }
  }
  return edges.map(({ at, z }) => ({ series, run: runs[at], isUp: z > 0 }));
}

function zAt(values: number[], at: number, test: typeof STEP): number {
  if (at < test.before || at + test.after > values.length) {
    return 0;
  }
  const [older, newer] = [values.slice(at - test.before, at), values.slice(at, at + test.after)];
  const move = Math.abs(levelOf(newer) - levelOf(older));
  if (move === 0 || move < SMALLEST_CHANGE * Math.abs(levelOf(older))) {
    return 0;
  }
  const lead = sum(older, (old) => sum(newer, (value) => Math.sign(value - old))) / 2;
  return lead / Math.sqrt((older.length * newer.length * (older.length + newer.length + 1)) / 12);
}
