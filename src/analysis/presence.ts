import { MIN_RUNS } from './shifts/signal';

/** Runs before a streak that say how usual it is. */
const HISTORY = { least: 8, most: 100 };
/** A series is steady where at most this share of its runs were the other way. More takes one that flickers for steady. */
const STEADY = 0.1;
/** A streak as unlikely as this is a change. Higher would report series that come and go by chance. */
const UNLIKELY = 1e-6;
/** Where a metric's series were seen for a single run so often lately, they come in bursts, and a streak needs so many runs. */
const FLICKER = { blips: 10, runs: 12 };

/** For each run, whether it reported the series; undefined where it could not have told. */
export type Presences = Array<boolean | undefined>;

/** Indexes are runs. */
export interface PresenceShift {
  kind: 'appeared' | 'vanished';
  previous: number;
  first: number;
  confirmed: number;
}

/** Where each of one metric's series began, or stopped, to be reported. */
export function presenceShifts(all: Presences[]): PresenceShift[][] {
  const blips = (all[0] ?? []).map(() => 0);
  for (const present of all) {
    for (let run = present.indexOf(false, 2); run >= 0; run = present.indexOf(false, run + 1)) {
      blips[run] += Number(present[run - 1] === true && present[run - 2] === false);
    }
  }
  // One odd run can report many series, so each run counts once.
  const flickers = blips.map(
    (_, run) => blips.slice(Math.max(0, run - HISTORY.most), run).filter(Boolean).length >= FLICKER.blips
  );
  return all.map((present) => (present.includes(false) ? shiftsOf(present, flickers) : []));
}

function shiftsOf(present: Presences, flickers: boolean[]): PresenceShift[] {
  const runs = present.flatMap((is, run) => (is === undefined ? [] : run));
  const shifts: PresenceShift[] = [];
  for (let now = 1, since = 0, start = 0; now < runs.length; now++) {
    const is = present[runs[now]];
    start = is === present[runs[now - 1]] ? start : now;
    const [kind, streak] = [is ? ('appeared' as const) : ('vanished' as const), now + 1 - start];
    if (
      streak < (flickers[runs[now]] ? FLICKER.runs : MIN_RUNS) ||
      streak > 2 * FLICKER.runs ||
      kind === shifts.at(-1)?.kind
    ) {
      continue;
    }
    const before = runs.slice(Math.max(since, start - HISTORY.most), start);
    const share = before.filter((run) => present[run] === is).length / before.length;
    const isReturn = shifts.length > 0 && streak > before.length / 2;
    if (isReturn || (before.length >= HISTORY.least && share <= STEADY && share ** streak < UNLIKELY)) {
      shifts.push({ kind, previous: runs[start - 1], first: runs[start], confirmed: runs[now] });
      since = start;
    }
  }
  return shifts;
}
