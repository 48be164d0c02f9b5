import { compareText, formatLabels, type Labels } from '../model/labels';
import type { Run } from '../model/run';
import type { Selectable } from '../model/selector';
import { seriesKey, type Fold, type SeriesRef } from '../model/series';
import type { SampledSeries } from '../results/sampledSeries';
import { acrossUnits } from './acrossUnits';
import type { Job } from './jobs';
import { measuredIn, type Measurements } from './measurements';

/** Its runs are those that have the metric. */
export interface Series extends SeriesRef, Selectable, Measurements {}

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
  const all = ordered.map(({ id, samples }): Series => {
    const { values, repetitions } = measuredIn(runs, samples);
    const { labels, stat } = id;
    const { unit, better } = across === 'count' ? { unit: 'count', better: undefined } : id;
    return { job: job.name, sourceJobs: job.sources, metric, labels, stat, unit, better, runs, values, repetitions };
  });
  return acrossUnits(all);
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
