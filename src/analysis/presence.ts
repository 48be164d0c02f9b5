/**
 * Finds where a series appeared or vanished: a streak of runs with it, or without it, that its past makes very
 * unlikely.
 */
import { MIN_VALUES } from './detectShifts';
import { MIN_RUNS } from './shifts/signal';
import { TUNING } from './tuning';

/** Numbers are positions in the series. */
export interface PresenceShift {
  kind: 'appeared' | 'vanished';
  previous: number;
  first: number;
  confirmed: number;
}

/** `present` says for each run whether it reported the series, and is undefined where the run could not have told. */
export function presenceShifts(present: Array<boolean | undefined>): PresenceShift[] {
  const runs = present.flatMap((is, run) => (is === undefined ? [] : run));
  const shifts: PresenceShift[] = [];
  for (let now = 1, since = 0, start = 0; now < runs.length; now++) {
    const is = present[runs[now]];
    start = is === present[runs[now - 1]] ? start : now;
    const [kind, streak] = [is ? ('appeared' as const) : ('vanished' as const), now + 1 - start];
    if (streak < MIN_RUNS || streak > 2 * TUNING.burstRuns || kind === shifts.at(-1)?.kind) {
      continue;
    }
    const before = runs.slice(Math.max(since, start - TUNING.evidenceRuns), start);
    const share = before.filter((run) => present[run] === is).length / before.length;
    const hasFlickered = share > 0 || shifts.length > 1;
    const isSteady = before.length >= MIN_VALUES && share <= TUNING.steadyShare;
    // The end of a brief absence, or of a brief stay, needs no steady past.
    const isBack = shifts.length > 0 && streak > before.length / 2;
    if (isBack || (isSteady && streak >= (hasFlickered ? TUNING.burstRuns : MIN_RUNS))) {
      shifts.push({ kind, previous: runs[start - 1], first: runs[start], confirmed: runs[now] });
      since = start;
    }
  }
  return shifts;
}
