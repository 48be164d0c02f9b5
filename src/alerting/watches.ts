import { compileSelector, compileWildcards, type Selectable } from '../model/selector';
import type { Job } from '../series/jobs';
import type { Watch } from './config';

export interface Watches {
  /** The watch that decides about a series; none where it is ignored or unselected. */
  of(series: Selectable): Watch | undefined;
  /** Those that can select a series of this job, or of one of its metrics. */
  over(job: Job, metric?: string): Watch[];
  /** Whether a watch has selected a series that `of` was asked about, even if an earlier one won. */
  hasSelected(watch: Watch): boolean;
}

export function compileWatches(watches: Watch[]): Watches {
  const compiled = watches.map((watch) => ({
    watch,
    selects: compileSelector(watch),
    isJob: compileWildcards(watch.jobs),
    isMetric: compileWildcards(watch.metrics),
  }));
  const used = new Set<Watch>();
  return {
    of(series) {
      const selecting = compiled.filter(({ selects }) => selects(series)).map(({ watch }) => watch);
      selecting.forEach((watch) => used.add(watch));
      return selecting[0]?.ignore ? undefined : selecting[0];
    },
    over({ name, sources }, metric) {
      const candidates = compiled
        .filter(({ isJob, isMetric }) => [name, ...sources].some(isJob) && (metric === undefined || isMetric(metric)))
        .map(({ watch }) => watch);
      const ignoresAll = ({ ignore, metrics, stats, where }: Watch) =>
        ignore && stats.length + where.length === 0 && (metric !== undefined || metrics.length === 0);
      const end = candidates.findIndex(ignoresAll);
      return candidates.slice(0, end < 0 ? undefined : end).filter(({ ignore }) => !ignore);
    },
    hasSelected: (watch) => used.has(watch),
  };
}
