import { compareText, formatLabels, type Labels } from '../model/labels';
import type { Run } from '../model/run';
import type { Selectable } from '../model/selector';
import { seriesKey, type Fold, type SeriesRef } from '../model/series';
import type { SampledSeries } from '../results/results';
import { acrossUnits } from './acrossUnits';
import { fold } from './fold';
import type { Job } from './jobs';

export interface Series extends SeriesRef, Selectable {
  /** The runs that have the metric, oldest first. `samples` and `values` line up with them. */
  runs: Run[];
  /** A run's repetitions; none where it lacks the series. */
  samples: number[][];
  /** The median of each run's repetitions. */
  values: Array<number | null>;
}

export interface SeriesOrigin {
  job: Job;
  metric: string;
  /** What its runs have in common, under `splitBy`. */
  split?: Labels;
  runs: Run[];
  across: Fold;
}

/** In a fixed order, whatever order the runs arrived in. One quantity at two scales is one series. */
export function toSeries(sampled: SampledSeries[], { job, metric, runs, across }: SeriesOrigin): Series[] {
  const ordered = sampled
    .map(({ id, samples }) => ({ id, samples, key: seriesKey(id) }))
    .sort((a, b) => compareText(a.key, b.key));
  const all = ordered.map(({ id, samples: sparse }): Series => {
    const samples = runs.map((_, position) => withoutHoles(sparse[position]));
    const values = samples.map((ofRun) => (ofRun.length > 1 ? fold(ofRun, 'median') : (ofRun[0] ?? null)));
    const { labels, stat } = id;
    const { unit, better } = across === 'count' ? { unit: 'count', better: undefined } : id;
    return {
      job: job.name,
      sourceJobs: job.sources,
      metric,
      labels,
      stat,
      unit,
      better,
      runs,
      samples,
      values,
    };
  });
  return acrossUnits(all);
}

/** Most runs have one sample, which needs no copy. */
function withoutHoles(samples: number[] = []): number[] {
  return samples.length === 1 ? samples : samples.filter(() => true);
}

export function refOf({ job, metric, labels, stat, unit, better }: SeriesRef): SeriesRef {
  return { job, metric, labels, stat, unit, better };
}

export function isSameSeries(a: SeriesRef, b: SeriesRef): boolean {
  return a.job === b.job && a.metric === b.metric && seriesKey(a) === seriesKey(b);
}

/** A series in a sentence: `SchedulingThroughput_load p50 (Name=basic)`. */
export function describeSeries({ metric, labels, stat }: Pick<SeriesRef, 'metric' | 'labels' | 'stat'>): string {
  const details = formatLabels(labels);
  return `${metric} ${stat}${details && ` (${details})`}`;
}
