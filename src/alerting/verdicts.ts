import type { Warning } from '../model/problems';
import type { Run } from '../model/run';
import type { Change } from '../incidents/change';
import type { SloRow } from '../answers/slo';
import type { SeriesRef } from '../series/series';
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
  /** Absent where they could not be checked. */
  breaches?: Breach[];
  /** Why some of the above may be missing. */
  failures: string[];
}

export interface Verdicts {
  jobs: JobVerdicts[];
  /** Positions, counted from 1, of the watches that select nothing: a mistyped name must not pass for health. */
  idleWatches: number[];
  warnings: Warning[];
}
