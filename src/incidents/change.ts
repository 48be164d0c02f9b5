import type { AlertSpan, Life } from '../analysis/lives/life';
import type { Run } from '../model/run';
import type { Settings } from '../model/settings';
import { commitRangeLink, linked } from '../series/links';
import { refOf, type Series, type SeriesRef } from '../series/series';

export type ChangeVerdict = 'regression' | 'improvement' | 'change';

export const STATUSES = ['open', 'known', 'recovered', 'accepted', 'ignored'] as const;
export type Status = (typeof STATUSES)[number];

/** The one record of a change. Tables, annotations, gates and alerts are views of it. */
export interface Change extends SeriesRef {
  shape: Life['shape'];
  verdict: ChangeVerdict;
  status: Status;
  /** The settings accept it as the new baseline, perhaps with a `reason`. */
  accepted: boolean;
  reason?: string;
  before: number;
  after: number;
  /** The size, as a fraction of `before`; null where that is zero. */
  delta: number | null;
  previousRun: Run;
  firstRun: Run;
  confirmedRun: Run;
  /** The first run back at the old level. */
  recoveredRun?: Run;
  /** The newest run at which it was confirmed, grew or recovered. Absent while it alerts, or still climbs. */
  settledRun?: Run;
  /** When it alerted, oldest first. Only the last can lack `resolvedRun`, and is then firing. */
  alerts: Array<{ firedRun: Run; resolvedRun?: Run; reason?: AlertSpan['reason'] }>;
  /** The cause lies after `good`, up to `bad`. These reach past the previous and first runs where the edge is uncertain. */
  suspects: {
    good: Run;
    bad: Run;
    uncertain: boolean;
    /** Both tested one commit, so the cause is elsewhere: the toolchain, the test, the machines. */
    sameCommit: boolean;
    /** The commit range; absent where it is unknown or empty. */
    link?: string;
  };
}

export const isFiring = ({ alerts }: Pick<Change, 'alerts'>) => alerts.some(({ resolvedRun }) => !resolvedRun);

/** What is decided about a life, beside its numbers. */
export interface Standing extends Pick<Change, 'status' | 'accepted' | 'reason'> {
  spans: AlertSpan[];
}

export function toChange(series: Series, life: Life, { spans, ...standing }: Standing, settings: Settings): Change {
  const { shape, before, after, earliest, latest, recovery, sightings } = life;
  const runAt = (position: number) => linked(series.runs[position], settings);
  const lastUnshifted = series.values.findLastIndex((value, position) => position < earliest && value !== null);
  const [good, bad] = [runAt(Math.max(0, lastUnshifted)), runAt(latest)];
  const sameCommit = good.commit !== undefined && good.commit === bad.commit;
  const grew = sightings.findLast(({ growing }) => growing);
  const isGoingOn = spans.some(({ reason }) => !reason) || (!recovery && grew === sightings.at(-1));
  return {
    ...refOf(series),
    shape,
    verdict: verdictOf(series, life),
    ...standing,
    before,
    after,
    delta: before === 0 ? null : (after - before) / Math.abs(before),
    previousRun: runAt(life.previous),
    firstRun: runAt(life.first),
    confirmedRun: runAt(life.confirmed),
    recoveredRun: recovery && runAt(recovery.first),
    settledRun: isGoingOn ? undefined : runAt(recovery?.confirmed ?? grew?.run ?? life.confirmed),
    alerts: spans.map(({ fired, resolved, reason }) => ({
      firedRun: runAt(fired),
      resolvedRun: resolved === undefined ? undefined : runAt(resolved),
      reason,
    })),
    suspects: {
      good,
      bad,
      uncertain: earliest !== latest,
      sameCommit,
      link: sameCommit ? undefined : commitRangeLink(good, bad, settings),
    },
  };
}

function verdictOf({ better }: Series, { before, after }: Life): ChangeVerdict {
  if (better === undefined) {
    return 'change';
  }
  return after > before === (better === 'higher') ? 'improvement' : 'regression';
}
