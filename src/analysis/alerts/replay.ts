import type { Detection } from '../../model/settings';
import type { Shift } from '../detectShifts';
import { directionOf, pastMidpoint, type History } from './history';

export interface AlertOptions extends Detection {
  worse: 'up' | 'down' | 'either';
  /** An episode ends this many runs, gaps included, after it fired or last got worse. */
  maxAgeRuns: number;
}

/** One alert, which is firing from run `fired` up to, but not at, run `resolved`. */
export interface Episode {
  /** As last refined. */
  shift: Shift;
  fired: number;
  resolved?: number;
  reason?: 'recovered' | 'aged-out';
}

export const WORSE_DIRECTIONS = { up: [1], down: [-1], either: [1, -1] };
/** A shift that hindsight dates further back than this many runs is history, not news. */
const NEWS_RUNS = 10;
/** A level must last this many runs to become the baseline: leaving a briefer one is judged from the one before. */
const SETTLED_RUNS = 10;

export function newestWorse(shifts: Shift[], directions: number[]): Shift | undefined {
  const shift = shifts.at(-1);
  return shift && directions.includes(directionOf(shift)) ? shift : undefined;
}

export function isNews(shift: Shift, run: number): boolean {
  return run - Math.max(shift.confirmed, shift.latest) < NEWS_RUNS;
}

/** Later runs move a shift's edge and even change its shape, so it is recognised by the level that it crosses. */
function refined(known: Shift, shifts: Shift[]): Shift {
  return (
    shifts.findLast(({ before, after }) => pastMidpoint(before, known) < 0 && pastMidpoint(after, known) > 0) ?? known
  );
}

/** An alert's state, carried from one run to the next. */
export class Replay {
  readonly episodes: Episode[] = [];
  /** The run at which the last episode fired or got worse. */
  private lastAlarm = -1;

  constructor(
    private readonly history: History,
    private readonly options: AlertOptions
  ) {}

  advanceTo(run: number): void {
    if (this.open && this.history.hasRecovered(this.open.shift, run)) {
      Object.assign(this.open, { resolved: run, reason: 'recovered' } satisfies Partial<Episode>);
    }
    const directions = WORSE_DIRECTIONS[this.options.worse];
    const moved = this.history.mayHaveMoved(run, directions);
    const shifts = moved || this.open ? this.history.shiftsAt(run) : [];
    const shift = moved ? newestWorse(shifts, directions) : undefined;
    if (shift && this.isAlarming(shift, shifts.at(-2), run)) {
      this.lastAlarm = run;
      if (!this.open) {
        this.episodes.push({ shift, fired: run });
      }
    }
    if (this.open) {
      this.open.shift = refined(this.open.shift, shifts);
      if (run - this.lastAlarm >= this.options.maxAgeRuns) {
        Object.assign(this.open, { resolved: run, reason: 'aged-out' } satisfies Partial<Episode>);
      }
    }
  }

  private get open(): Episode | undefined {
    const last = this.episodes.at(-1);
    return last?.resolved === undefined ? last : undefined;
  }

  private isAlarming(shift: Shift, preceding: Shift | undefined, run: number): boolean {
    if (this.wasReported(shift)) {
      return this.episodes.at(-1)?.reason === 'recovered' && this.history.hasRelapsed(shift, run);
    }
    const partWayBack = this.open && directionOf(this.open.shift) !== directionOf(shift);
    const over = this.isReturn(shift, preceding) || this.history.hasRecovered(shift, run);
    return isNews(shift, run) && !partWayBack && !over;
  }

  /** A step had begun when the last alarm was raised; a drift is one change for as long as it goes on. */
  private wasReported(shift: Shift): boolean {
    const last = this.episodes.at(-1);
    if (!last || directionOf(last.shift) !== directionOf(shift)) {
      return false;
    }
    return shift.first <= (shift.shape === 'drift' ? (last.resolved ?? this.lastAlarm) : this.lastAlarm);
  }

  /** Whether the shift only leads back to the baseline: it is a recovery, or the end of a brief improvement. */
  private isReturn(shift: Shift, preceding: Shift | undefined): boolean {
    const last = this.episodes.at(-1);
    const isBrief = (since: number | undefined) => since !== undefined && shift.first - since < SETTLED_RUNS;
    const recovered = last?.reason === 'recovered' && isBrief(last.resolved) ? last.shift : undefined;
    const baseline = (recovered ?? (isBrief(preceding?.first) ? preceding : undefined))?.before;
    return baseline !== undefined && !this.history.isBeyond(shift.after, baseline, shift);
  }
}
