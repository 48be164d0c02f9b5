import { median } from 'd3-array';
import type { Shift } from '../detectShifts';

/** A shift with its whole life. `confirmed` is the run at which it was first reported, and never moves. */
export interface Life extends Shift {
  /** The looks that saw it, oldest first. `size` is a fraction of `before`; a drift that still climbs is `growing`. */
  sightings: Array<{ run: number; size: number; growing: boolean }>;
  /** The first run back at the old level, and the run that made this certain. */
  recovery?: { first: number; confirmed: number };
  /** In hindsight the detector takes it for a spell of noise. It is kept, since it may have alerted. */
  faded?: boolean;
  /** Other series vouched for it, so it does not fade for being faint. */
  vouched?: boolean;
  /** The earlier change that this one leads back from, without overshooting. */
  undoes?: Life;
}

/** 1 for up and -1 for down. */
export const directionOf = ({ before, after }: Pick<Shift, 'before' | 'after'>) => Math.sign(after - before);

/** A level must last this many runs to become the baseline. Fewer would alert on the end of every lucky spell. */
const SETTLED_RUNS = { knownDirection: 10, either: 20 };

/**
 * Whether a change is only the end of an earlier one, and so no news. Losing a settled improvement is news.
 * `worse` is the bad direction, or 0 where both are.
 */
export function isReturn(life: Life, worse: number): boolean {
  const { undoes, first, earliest, latest } = life;
  if (!undoes || isReturn(undoes, worse)) {
    return false;
  }
  if (directionOf(life) === -worse) {
    const back = undoes.recovery?.first ?? Infinity;
    return back >= earliest - SETTLED_RUNS.knownDirection && back <= latest + SETTLED_RUNS.knownDirection;
  }
  return first - undoes.first < (worse === 0 ? SETTLED_RUNS.either : SETTLED_RUNS.knownDirection);
}

/** An alert is firing from run `fired` up to, but not at, run `resolved`. */
export interface AlertSpan {
  fired: number;
  resolved?: number;
  reason?: 'recovered' | 'aged-out';
}

/** When a change is fresh enough to alert, in a series of `length` runs. A drift that climbs again alerts again. */
export function alertSpans(
  life: Pick<Life, 'sightings' | 'recovery'>,
  length: number,
  maxAgeRuns: number,
  minSize = 0
): AlertSpan[] {
  const over = life.recovery?.confirmed ?? Infinity;
  const alarms = life.sightings
    .filter(({ run, size }) => size >= minSize && run < over)
    .filter(({ growing }, index) => growing || index === 0);
  const spans: Array<{ fired: number; until: number }> = [];
  for (const { run } of alarms) {
    const fired = run <= (spans.at(-1)?.until ?? -1) ? spans.pop()?.fired : undefined;
    spans.push({ fired: fired ?? run, until: Math.min(over, run + maxAgeRuns) });
  }
  return spans.map(({ fired, until }) =>
    until < length ? { fired, resolved: until, reason: until === over ? 'recovered' : 'aged-out' } : { fired }
  );
}

/** The levels that `lives` stand for, at each run that has a value; the median where there is no change. */
export function fittedLevels(values: ReadonlyArray<number | null>, lives: readonly Shift[]): Array<number | null> {
  const fitted = Array<number>(values.length).fill(lives[0]?.before ?? median(values) ?? NaN);
  for (const { shape, previous, first, latest, end, before, after } of lives) {
    // What follows its end is the next change or, where it recovered without one, the level before it.
    fitted.fill(before, end);
    for (let run = first; run < end; run++) {
      const share = shape === 'drift' && run < latest ? (run - previous) / (latest - previous) : 1;
      fitted[run] = share === 1 ? after : before + (after - before) * share;
    }
  }
  return fitted.map((level, run) => (Number.isFinite(values[run]) ? level : null));
}
