// The one analysis of a series. It is followed run by run, as an alert would see it: a cheap screen says when the
// detector should look, and what a look finds is recorded for good. Later looks refine a record, and never drop one.
// Nothing is stored between calls: the values alone decide, which is how an alert survives a restart.
import { bisectLeft } from 'd3-array';
import type { Detection } from '../model/settings';
import { detectShifts, MIN_VALUES, type Shift } from './detectShifts';
import { directionOf, type Life } from './lives/life';
import { RecoveryWatch } from './lives/recovery';
import { createScreen } from './lives/screen';
import { midhinge, withoutGaps } from './shifts/signal';

/** Values that the detector is shown. More find slower drifts, and make each look dearer. */
const LOOKBACK = 350;
/** After a look in vain, the screen must read this much higher, or so many runs pass. Less costs looks; more, delay. */
const PATIENCE = { growth: 1.03, runs: 8 };
/** Runs after which a new change is measured again, since its first three values overstate it. */
const SECOND_LOOKS = [4, 12, 28];
/** A drift that climbs is looked at this often, which is well within an alert's life. */
const DRIFT_LOOK_RUNS = 5;
/** The end of a ramp is vague: within this many runs of the newest, or this share of its length, it still climbs. */
const STILL_CLIMBING = { runs: 8, share: 0.25 };
/** Runs by which two sightings of one edge may miss each other. */
const NEAR = 2;
/** A series' first runs are often its test being set up, and fewer than this make no baseline. */
const FEWEST_BEFORE = 5;
/** A series with a change of its own this recently leans for that reason, and needs no vouching for. */
const VOUCHED_APART_RUNS = 15;

export interface Terms extends Detection {
  /** The smallest change that means anything, in the series' unit. */
  resolution?: number;
  /** Steps that other series vouch for, each from its `confirmed` run on. */
  vouched?: Shift[];
}

/** `series` has one entry a run, oldest first, with null for a gap. Lives come in the order of their first runs. */
export function trackChanges(series: ReadonlyArray<number | null>, terms: Terms): Life[] {
  const { values, runs } = withoutGaps(series);
  const tracker = new Tracker(values, terms);
  const vouched = (terms.vouched ?? []).map((shift) => moved(shift, (run) => bisectLeft(runs, run)));
  const screen = createScreen(values);
  let vain = { at: -Infinity, reading: 0 };
  for (let now = MIN_VALUES - 1; now < values.length; now++) {
    const reading = screen(tracker.levelStart, now);
    const isPromising = reading >= 1 && (reading > vain.reading * PATIENCE.growth || now - vain.at >= PATIENCE.runs);
    if (isPromising || tracker.isDue(now)) {
      vain = tracker.look(now) ? { at: now, reading: 0 } : { at: now, reading };
    }
    vouched.forEach((shift) => shift.confirmed === now && tracker.adopt(shift));
    tracker.followRecoveries(now);
  }
  const lives = tracker.finish();
  lives.forEach((life, index) => {
    Object.assign(
      life,
      moved(life, (position) => runs[position])
    );
    life.recovery &&= { first: runs[life.recovery.first], confirmed: runs[life.recovery.confirmed] };
    life.end = Math.min(runs[lives[index + 1]?.first] ?? series.length, life.recovery?.first ?? Infinity);
    life.sightings = life.sightings.map((sighting) => ({ ...sighting, run: runs[sighting.run] }));
  });
  return lives;
}

/** Works on a series without its gaps. */
class Tracker {
  private watches: RecoveryWatch[] = [];

  constructor(
    private readonly values: number[],
    private readonly terms: Terms
  ) {}

  /** Where the present level began, as far as is known. */
  get levelStart(): number {
    const newest = this.watches.at(-1)?.life;
    return newest ? (newest.recovery?.first ?? newest.latest) : 0;
  }

  isDue(now: number): boolean {
    const newest = this.watches.at(-1)?.life;
    const seen = newest?.sightings.at(-1);
    if (!newest || !seen || newest.recovery) {
      return false;
    }
    return SECOND_LOOKS.includes(now - newest.confirmed) || (seen.growing && now - seen.run === DRIFT_LOOK_RUNS);
  }

  /** True if it found something new. */
  look(now: number): boolean {
    let found = false;
    for (const [shift, known] of this.match(now)) {
      const [kept, ...others] = known.filter((life) => this.mayRefine(life, shift));
      const absorbed = others.filter(({ undoes }) => shift.shape === 'drift' && !undoes);
      others.forEach((life) => (life.faded = true));
      if (known.length === 0) {
        this.add(shift, now);
        found = true;
      } else if (kept) {
        // What looked like several steps was one drift.
        kept.sightings.push(...absorbed.map(({ sightings: [first] }) => ({ ...first, growing: true })));
        kept.sightings.sort((a, b) => a.run - b.run);
        kept.confirmed = kept.sightings[0].run;
        this.watches = this.watches.filter(({ life }) => !absorbed.includes(life));
        refine(kept, shift, now);
        kept.sightings.push(sighting(kept, now));
      }
    }
    this.watches.sort((a, b) => a.life.first - b.life.first);
    return found;
  }

  /** Records a step that other series vouch for, unless this one has moved since by itself. */
  adopt(shift: Shift): void {
    const isKnown = ({ life }: RecoveryWatch) =>
      Math.max(life.recovery?.first ?? 0, life.latest) >= shift.earliest - VOUCHED_APART_RUNS;
    if (shift.earliest >= FEWEST_BEFORE && this.matters(shift) && !this.watches.some(isKnown)) {
      this.add({ ...shift, previous: shift.first - 1 }, shift.confirmed).vouched = true;
    }
  }

  private matters({ before, after }: Shift): boolean {
    return (
      Math.abs(after - before) >= Math.max(this.terms.resolution ?? 0, (this.terms.minSize ?? 0) * Math.abs(before))
    );
  }

  followRecoveries(now: number): void {
    for (const watch of this.watches) {
      const first = watch.advanceTo(now);
      const { life } = watch;
      const isKnown = ({ life: other }: RecoveryWatch) =>
        other.first > life.first && directionOf(other) === directionOf(life) && !other.recovery;
      if (first !== undefined && !this.watches.some(isKnown)) {
        this.add({ ...life, shape: 'step', previous: first - 1, first, earliest: first, latest: first }, now);
      }
    }
  }

  /** A last look gives the best figures. It decides nothing, or the verdict would depend on where the series ends. */
  finish(): Life[] {
    const { values } = this;
    const lives = this.watches.map(({ life }) => life);
    for (const [shift, known] of lives.length > 0 ? this.match(values.length - 1) : []) {
      if (known.length === 1 && this.mayRefine(known[0], shift)) {
        refine(known[0], shift, values.length - 1);
      }
    }
    lives.sort((a, b) => a.first - b.first);
    const newest = lives.at(-1);
    if (newest && (newest.faded || newest.vouched) && newest.shape === 'step' && !newest.recovery) {
      const after = midhinge(values.slice(newest.first));
      newest.after = directionOf({ ...newest, after }) === directionOf(newest) ? after : newest.after;
    }
    return lives;
  }

  /** What the detector sees at `now`, each shift with the records that are sightings of it. */
  private match(now: number): Map<Shift, Life[]> {
    const offset = Math.max(0, now + 1 - LOOKBACK);
    const shifts = detectShifts(this.values.slice(offset, now + 1), this.terms)
      .filter((shift) => this.matters(shift) && (shift.shape === 'drift' || offset + shift.first >= FEWEST_BEFORE))
      .map((shift) => ({ ...moved(shift, (position) => position + offset), end: shift.end + offset }));
    const matches = new Map(shifts.map((shift): [Shift, Life[]] => [shift, []]));
    for (const { life } of this.watches) {
      const alike = shifts.filter(
        (shift, index) =>
          directionOf(shift) === directionOf(life) &&
          shift.first < (life.recovery?.first ?? Infinity) &&
          life.first < shift.end &&
          life.latest > (shifts[index - 1]?.first ?? offset - 1)
      );
      const same = alike.find((shift) => crosses(shift, life)) ?? alike.find((shift) => touches(shift, life));
      matches.get(same as Shift)?.push(life);
      life.faded = life.first > offset + (offset && LOOKBACK / 10) ? !same : life.faded;
    }
    return matches;
  }

  /** Hindsight may overlook a brief recovery, but the records on either side of one stay apart. */
  private mayRefine(life: Life, shift: Shift): boolean {
    const parts = ({ life: other }: RecoveryWatch) =>
      other.recovery && directionOf(other) === directionOf(life) && other.first < life.first
        ? shift.first < other.recovery.first
        : false;
    return life.recovery ? shift.end <= life.recovery.confirmed : !this.watches.some(parts);
  }

  private add({ shape, previous, first, earliest, latest, end, before, after }: Shift, now: number): Life {
    const life: Life = { shape, previous, first, earliest, latest, end, before, after, confirmed: now, sightings: [] };
    life.sightings.push(sighting(life, now));
    life.undoes = this.watches.findLast(
      ({ life: other, tolerance }) =>
        other.first < first &&
        directionOf(other) !== directionOf(life) &&
        (other.recovery?.confirmed ?? Infinity) >= earliest &&
        (after - other.before) * directionOf(life) <= tolerance
    )?.life;
    this.watches.push(new RecoveryWatch(life, this.values, this.terms.minSize ?? 0));
    return life;
  }
}

function moved<S extends Shift>(shift: S, to: (position: number) => number): S {
  const [first, confirmed, earliest, latest] = [shift.first, shift.confirmed, shift.earliest, shift.latest].map(to);
  return { ...shift, previous: to(shift.previous), first, confirmed, earliest, latest };
}

function sighting({ shape, first, latest, before, after }: Shift, run: number): Life['sightings'][number] {
  const slack = Math.max(STILL_CLIMBING.runs, STILL_CLIMBING.share * (latest - first));
  return { run, size: Math.abs((after - before) / before), growing: shape === 'drift' && run - latest <= slack };
}

/** A change that began before the detector's view keeps its beginning, and a vouched step was placed on more evidence. */
function refine(life: Life, { confirmed: _, ...shift }: Shift, now: number): void {
  if (life.vouched && shift.shape === 'step') {
    return;
  }
  const isInView = now < LOOKBACK || life.first > now - 0.9 * LOOKBACK;
  if (isInView) {
    Object.assign(life, shift);
  } else if (life.shape === 'drift' && shift.latest > life.latest) {
    Object.assign(life, { latest: shift.latest, after: shift.after });
  }
}

/** Later runs move a shift's edge and even change its shape, so it is known best by the level that it crosses. */
function crosses({ before, after }: Shift, life: Life): boolean {
  const midpoint = (life.before + life.after) / 2;
  return (before - midpoint) * (after - midpoint) < 0;
}

function touches(a: Shift, b: Shift): boolean {
  return a.earliest <= b.latest + NEAR && b.earliest <= a.latest + NEAR;
}
