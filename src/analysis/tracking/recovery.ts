/** Whether, and when, a series went back to where it was before a change. */
import { MIN_RUNS } from '../shifts/signal';
import { TUNING } from '../tuning';

export interface Levels {
  before: number;
  after: number;
  noise: number;
}

export interface Recovery {
  /** The first run back at the old level, and the run that made this certain. */
  first: number;
  confirmed: number;
}

/** 1 for up and -1 for down. */
export const directionOf = ({ before, after }: Omit<Levels, 'noise'>) => Math.sign(after - before);

/** How far a value may stay past the old level, and still count as that level. */
function toleranceOf({ before, after, noise }: Levels): number {
  const usual = Math.max(TUNING.recoveryDeviations * noise, TUNING.recoveryShare * Math.abs(before));
  return Math.min(usual, Math.abs(after - before) / 2);
}

/** Positive for a value at the old level or beyond it, and negative for one that is still off. */
const marginOf = (change: Levels, value: number) => toleranceOf(change) - (value - change.before) * directionOf(change);

/** Whether a level is the one from before the change, and neither short of it nor past it. */
export const isOldLevel = (change: Levels, level: number) => Math.abs(level - change.before) <= toleranceOf(change);

/**
 * A cumulative sum (CUSUM) of each run's evidence for the old level against the new one. No run counts for more than
 * one, so a clear change recovers at its third good run, and a faint one takes as long as its noise demands.
 *
 * The sum then runs the other way. If the series leaves again, and no `later` change accounts for that, the good runs
 * were only a spell and the change has not recovered.
 */
export function findRecovery(
  values: ReadonlyArray<number | null>,
  change: Levels & { confirmed: number },
  later: Array<Levels & { first: number }>
): Recovery | undefined {
  const weight = Math.abs(change.after - change.before) / (TUNING.fullEvidence * change.noise ** 2);
  const midpoint = (change.before + change.after) / 2;
  let recovery: Recovery | undefined;
  let [evidence, first] = [0, 0];
  for (let run = change.confirmed + 1; run < values.length; run++) {
    const value = values[run];
    if (value === null) {
      continue;
    }
    const margin = recovery ? (value - midpoint) * directionOf(change) : marginOf(change, value);
    first = evidence === 0 ? run : first;
    evidence = Math.max(0, evidence + Math.max(-1, Math.min(1, weight * margin || 0)));
    if (evidence >= MIN_RUNS) {
      if (recovery && later.some((next) => directionOf(next) === directionOf(change) && next.first <= run)) {
        break;
      }
      [recovery, evidence] = [recovery ? undefined : { first, confirmed: run }, 0];
    }
  }
  return recovery;
}
