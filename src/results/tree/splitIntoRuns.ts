import { greatest, groups, range } from 'd3-array';
import { HOUR_MS } from '../../model/units';
import type { Found } from './findResultFiles';

/** Shorter would cut a slow test in two; longer would join daily runs that report different metrics. */
const LONGEST_PAUSE_MS = 12 * HOUR_MS;

type Stamped = Found & { time: number };

/**
 * Tells apart the runs whose files lie in one folder, by run id. Files that name their run (kube-burner's uuid) go
 * by that, ClusterLoader2's by the times in their names, and any other file is a run by itself. In a
 * folder that is named for a run, they are that run, with the id '', unless they show that there are several.
 */
export function splitIntoRuns(found: Found[], isRunFolder: boolean): Array<[id: string, files: Found[]]> {
  const stamped = found.filter(isStamped).sort((a, b) => a.time - b.time);
  const others = found.filter((each) => !isStamped(each));
  const byTime = splitByTime(stamped);
  const uuids = new Set(others.flatMap(({ run }) => run?.id ?? []));
  if (isRunFolder && found.length > 0 && byTime.length <= 1 && uuids.size <= 1) {
    return [['', found]];
  }
  return [
    ...byTime.map((files): [string, Found[]] => [idOfTime(files[0].time), files]),
    ...groups(others, ({ run, stem }) => run?.id ?? stem),
  ];
}

function isStamped(found: Found): found is Stamped {
  return found.named && found.time !== undefined;
}

/** A run reports each metric once, so a repeat means that a new run began: at the longest pause since the last one. */
function splitByTime(files: Stamped[]): Stamped[][] {
  const pauseBefore = (index: number) => files[index].time - files[index - 1].time;
  const lastSeen = new Map<string | undefined, number>();
  const starts: number[] = [];
  files.forEach(({ metric }, index) => {
    const previous = lastSeen.get(metric) ?? -1;
    if (index === 0 || pauseBefore(index) > LONGEST_PAUSE_MS) {
      starts.push(index);
    } else if (previous >= starts[starts.length - 1]) {
      starts.push(greatest(range(previous + 1, index + 1), pauseBefore) ?? index);
    }
    lastSeen.set(metric, index);
  });
  return starts.map((start, position) => files.slice(start, starts[position + 1]));
}

export function idOfTime(time: number): string {
  return new Date(time).toISOString().replace(/:|\.000/g, '');
}
