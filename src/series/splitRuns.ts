/** `splitBy` makes a fact about a run a label of its series, so that like is compared with like. */
import { groups, max, pairs } from 'd3-array';
import { compareText, labelValue, normalLabels, type Labels } from '../model/labels';
import type { Run } from '../model/run';
import type { SeriesId } from '../model/series';
import type { Engine, QueryContext } from './engine';
import { resolveJobs } from './jobs';
import { runLabels, unknownRunKeys } from './runLabels';
import type { JobRuns } from './selectRuns';

/**
 * A part has ended once the job has run this many times without it, and this many times its longest pause. Lower ends
 * the alerts of a part that is only rare; higher keeps those of one that is gone.
 */
const ENDED_AFTER = { runs: 10, pauses: 3 };

/** The runs of a job that agree on every key of `splitBy`. */
export interface JobPart {
  /** Without the keys that these runs lack. */
  split: Labels;
  /** All of the job's runs. */
  whole: JobRuns;
  own: JobRuns;
  /** What its series are judged over. Once it has ended, that takes in the job's later runs, so that its alerts age. */
  selected: JobRuns;
}

export async function splitJobs(engine: Engine, jobs: JobRuns[], context: QueryContext): Promise<JobPart[]> {
  const { splitBy: asked = [] } = context;
  const keys = [...new Set([...engine.settings.splitBy, ...asked])];
  const runs = keys.length > 0 ? jobs.flatMap((selected) => selected.runs) : [];
  if (runs.length > 0 && unknownRunKeys(keys, runs).length > 0) {
    // A key of the settings may be meant for another job.
    const meant = jobs.length < (await resolveJobs(engine, [], context)).length ? asked : keys;
    for (const cause of unknownRunKeys(meant, runs)) {
      context.warn({ code: 'no-split', message: `There is nothing to split by. ${cause}` });
    }
  }
  return jobs.flatMap((selected) => splitRuns(selected, keys));
}

function splitRuns(whole: JobRuns, splitBy: string[]): JobPart[] {
  if (splitBy.length === 0) {
    return [{ split: {}, whole, own: whole, selected: whole }];
  }
  const all = whole.runs;
  const members = all.map((run, position) => ({ position, split: splitOf(run, splitBy) }));
  return groups(members, ({ split }) => JSON.stringify(split))
    .sort(([a], [b]) => compareText(a, b))
    .map(([, same]) => {
      const positions = same.map(({ position }) => position);
      const within = (wanted: (position: number) => boolean) => ({ ...whole, runs: all.filter((_, at) => wanted(at)) });
      const [taken, last] = [new Set(positions), positions[positions.length - 1]];
      const longestPause = max(pairs(positions, (a, b) => b - a)) ?? 0;
      const hasEnded = all.length - 1 - last >= Math.max(ENDED_AFTER.runs, ENDED_AFTER.pauses * longestPause);
      const own = within((at) => taken.has(at));
      return {
        split: same[0].split,
        whole,
        own,
        selected: hasEnded ? within((at) => taken.has(at) || at > last) : own,
      };
    });
}

function splitOf(run: Run, keys: string[]): Labels {
  const facts = runLabels(run);
  return normalLabels(keys.map((key) => [key, labelValue(facts, key)]));
}

/** Where a series has a label of a key's name, both are kept, and the run's is called this. */
const asideName = (key: string) => `run_${key}`;

/** The labels that a split can give. */
export function splitLabelNames(split: Labels): string[] {
  return Object.keys(split).flatMap((key) => [key, asideName(key)]);
}

export function withSplit(split: Labels): (id: SeriesId) => SeriesId {
  const entries = Object.entries(split);
  return (id) => {
    const added = entries.map(([key, value]) => [labelValue(id.labels, key) ? asideName(key) : key, value] as const);
    return added.length === 0 ? id : { ...id, labels: normalLabels([...Object.entries(id.labels), ...added]) };
  };
}
