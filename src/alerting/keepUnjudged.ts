import type { SeriesRef } from '../series/series';
import { seriesId } from './exportedLabels';
import type { JobVerdicts, Verdicts } from './verdicts';

/** What could not be judged this time keeps its earlier verdict: a damaged file must not look like a recovery. */
export function keepUnjudged(current: Verdicts, earlier: Verdicts | undefined): Verdicts {
  const jobs = current.jobs.map((now): JobVerdicts => {
    const before = now.failures.length > 0 ? earlier?.jobs.find(({ job }) => job === now.job) : undefined;
    if (!before) {
      return now;
    }
    const judged = new Set(now.series.map(seriesId));
    const unjudged = <T extends SeriesRef>(verdicts: T[] = []) => verdicts.filter((ref) => !judged.has(seriesId(ref)));
    return {
      ...now,
      status: now.status ?? before.status,
      series: [...now.series, ...unjudged(before.series)],
      breaches: now.breaches ? [...now.breaches, ...unjudged(before.breaches)] : before.breaches,
    };
  });
  return { ...current, jobs };
}
