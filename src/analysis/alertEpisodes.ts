// Replays a series run by run, as an alert would have seen it. Nothing is stored between calls: the values alone
// decide, which is how an alert survives a restart.
import type { Detection } from '../model/settings';
import { directionOf, History } from './alerts/history';
import type { Shift } from './detectShifts';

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

const WORSE_DIRECTIONS = { up: [1], down: [-1], either: [1, -1] };
/** A shift that hindsight dates further back than this many runs is history, not news. */
const NEWS_RUNS = 10;
/** A level must last this many runs to become the baseline: leaving a briefer one is judged from the one before. */
const SETTLED_RUNS = 10;

export function alertEpisodes(values: ReadonlyArray<number | null>, options: AlertOptions): Episode[] {
  const replay = new Replay(new History(values, options), options);
  for (let run = 0; run < values.length; run++) {
    replay.advanceTo(run);
  }
  return replay.episodes;
}

/** The episode of `alertEpisodes` that is open at the last run. Only a series with recent news is replayed. */
export function activeEpisode(values: ReadonlyArray<number | null>, options: AlertOptions): Episode | undefined {
  const history = new History(values, options);
  const directions = WORSE_DIRECTIONS[options.worse];
  for (let run = values.length - 1; run >= Math.max(0, values.length - 1 - options.maxAgeRuns); run--) {
    if (history.mayHaveMoved(run, directions) && badNews(history.shiftsAt(run), run, directions)) {
      return alertEpisodes(values, options).find((episode) => episode.resolved === undefined);
    }
  }
  return undefined;
}

/** The newest shift, if it is recent and for the worse. */
function badNews(shifts: Shift[], run: number, directions: number[]): Shift | undefined {
  const shift = shifts.at(-1);
  const recent = shift && run - Math.max(shift.confirmed, shift.latest) < NEWS_RUNS;
  return recent && directions.includes(directionOf(shift)) ? shift : undefined;
}

class Replay {
  readonly episodes: Episode[] = [];
  /** The run at which the last episode fired or got worse. */
  private lastAlarm = -1;

  constructor(
    private readonly history: History,
    private readonly options: AlertOptions
  ) {}

  advanceTo(run: number): void {
    const directions = WORSE_DIRECTIONS[this.options.worse];
    if (this.open && this.history.hasRecovered(this.open.shift, run)) {
      this.resolve(this.open, run, 'recovered');
    }
    const moved = this.history.mayHaveMoved(run, directions);
    const shifts = moved || this.open ? this.history.shiftsAt(run) : [];
    const news = moved ? badNews(shifts, run, directions) : undefined;
    if (
      news &&
      !this.wasReported(news) &&
      !this.isReturn(news, shifts.at(-2)) &&
      !this.history.hasRecovered(news, run)
    ) {
      this.raise(news, run);
    }
    if (this.open) {
      this.open.shift = refined(this.open.shift, shifts);
      if (run - this.lastAlarm >= this.options.maxAgeRuns) {
        this.resolve(this.open, run, 'aged-out');
      }
    }
  }

  private get open(): Episode | undefined {
    const last = this.episodes.at(-1);
    return last?.resolved === undefined ? last : undefined;
  }

  private resolve(episode: Episode, run: number, reason: Episode['reason']): void {
    episode.resolved = run;
    episode.reason = reason;
  }

  /** A further worsening renews the open episode. Part of the way back, it is neither that nor a new one. */
  private raise(shift: Shift, run: number): void {
    if (!this.open) {
      this.episodes.push({ shift, fired: run });
    }
    if (this.open && directionOf(this.open.shift) === directionOf(shift)) {
      this.lastAlarm = run;
    }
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

/** Later runs move a shift's edge and even change its shape, so it is recognised by the level that it crosses. */
function refined(known: Shift, shifts: Shift[]): Shift {
  const midpoint = (known.before + known.after) / 2;
  const side = (level: number) => (level - midpoint) * directionOf(known);
  return shifts.findLast(({ before, after }) => side(before) < 0 && side(after) > 0) ?? known;
}
