import type { Warning } from '../model/problems';
import type { Run } from '../model/run';
import type { Change } from '../incidents/change';
import type { SloRow } from '../series/slos';
import type { SeriesRef } from '../series/series';
import { seriesId } from './exportedLabels';
import type { JobStatus } from './jobStatus';

export interface SeriesVerdict extends SeriesRef {
  latest: { run: Run; value: number };
  /** The level before the regression, or else the usual one. Absent where there is a single value. */
  baseline?: number;
  /** While it is firing. */
  regression?: Change;
}

/** An SLO that a series' newest value breaches. */
export interface Breach extends SloRow {
  /** It has gone on for long enough to alert. */
  lasting: boolean;
}

export interface JobVerdicts {
  job: string;
  /** Absent where its runs could not be read. */
  status?: JobStatus;
  series: SeriesVerdict[];
  breaches: Breach[];
  /** Why some of the above may be missing. */
  failures: string[];
}

export interface Verdicts {
  jobs: JobVerdicts[];
  /** Positions, counted from 1, of the watches that select nothing: a mistyped name must not pass for health. */
  idleWatches: number[];
  warnings: Warning[];
}

/** What could not be judged this time keeps its earlier verdict: a damaged file must not look like a recovery. */
export function keepUnjudged(current: Verdicts, earlier: Verdicts | undefined): Verdicts {
  const jobs = current.jobs.map((now): JobVerdicts => {
    const before = now.failures.length > 0 ? earlier?.jobs.find(({ job }) => job === now.job) : undefined;
    if (!before) {
      return now;
    }
    const judged = new Set(now.series.map(seriesId));
    const unjudged = <T extends SeriesRef>(verdicts: T[]) => verdicts.filter((ref) => !judged.has(seriesId(ref)));
    return {
      ...now,
      status: now.status ?? before.status,
      series: [...now.series, ...unjudged(before.series)],
      breaches: [...now.breaches, ...unjudged(before.breaches)],
    };
  });
  return { ...current, jobs };
}
