import type { SeriesRef } from '../query/series';
import { seriesId } from './exportedLabels';
import type { JobVerdicts, Verdicts } from './verdicts';

/** What could not be judged this time keeps its earlier verdict: a damaged file must not look like a recovery. */
export function keepUnjudged(current: Verdicts, earlier: Verdicts | undefined): Verdicts {
  const jobs = current.jobs.map((now): JobVerdicts => {
    const before = now.failures.length > 0 ? earlier?.jobs.find(({ job }) => job === now.job) : undefined;
    if (!before) {
      return now;
    }
    const firing = before.series.filter(({ regression }) => regression);
    const stillFiring = now.series.filter(({ regression }) => regression);
    return {
      ...now,
      status: now.status ?? before.status,
      series: firstOfEach([...stillFiring, ...firing, ...now.series, ...before.series]),
      breaches: firstOfEach([...now.breaches, ...before.breaches]),
    };
  });
  return { ...current, jobs };
}

function firstOfEach<T extends SeriesRef>(verdicts: T[]): T[] {
  const seen = new Set<string>();
  return verdicts.filter((verdict) => seen.size < seen.add(seriesId(verdict)).size);
}
