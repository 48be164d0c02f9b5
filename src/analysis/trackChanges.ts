/**
 * Follows a series run by run, as an alert sees it, and records its change points.
 *
 * A detector that is shown all of history changes its mind as runs arrive: edges move, and steps merge into drifts or
 * dissolve into noise. People have been told of those steps, so here the record only grows. The method is sequential
 * segmentation with restarts:
 *
 * 1. Only the present level is in question: the values since the last change point.
 * 2. At each run, a screen that takes constant time says whether those values seem to move. If they do, `detectShifts`
 *    looks at them, and what it finds is confirmed at that run. A rank test backs it up where noise is far from normal.
 * 3. The first three values of a level say little of it, so the newest change point is measured again for some runs,
 *    against the level before it. A step may turn out to be the start of a drift, which is measured while it climbs.
 * 4. After that the change point is final, and the next one is looked for from there.
 *
 * Nothing depends on a later run, so a replay of history gives exactly what was told at the time.
 */
import type { Detection } from '../model/settings';
import { noiseOf } from './baseline';
import { detectShifts, MIN_VALUES, type Shift } from './detectShifts';
import { MIN_DRIFT_RUNS } from './shifts/levelFitter';
import { MIN_RUNS, withoutGaps } from './shifts/signal';
import { isLarge, rankShift } from './tracking/rankShift';
import { directionOf, findRecovery, isOldLevel, type Recovery } from './tracking/recovery';
import { createScreen } from './tracking/screen';
import { TUNING } from './tuning';

/** Numbers that name runs are positions in the series. */
export interface ChangePoint extends Shift {
  /** The run with which the evidence became enough. */
  confirmed: number;
  /** The shift as it looked at that run. */
  asConfirmed: Shift;
  /** Its new level at that run, and at each later look that found it larger. */
  growth: Array<{ run: number; after: number; isClimbing: boolean }>;
  /** The standard deviation of the series around it. */
  noise: number;
  recovery?: Recovery;
  /** The earlier change point whose old level this one leads back to. */
  undoes?: ChangePoint;
}

export interface TrackingLimits extends Detection {
  /** The smallest change that means anything, in the series' unit. */
  resolution?: number;
}

/** `series` has one entry a run, oldest first, with null for a gap. Change points come oldest first. */
export function trackChanges(series: ReadonlyArray<number | null>, limits: TrackingLimits): ChangePoint[] {
  const { values, runs } = withoutGaps(series);
  const points = values.some((value) => value !== values[0]) ? confirmChanges(values, limits) : [];
  points.forEach((point, index) => {
    const recovery = findRecovery(values, point, points.slice(index + 1));
    point.recovery = recovery && { first: runs[recovery.first], confirmed: runs[recovery.confirmed] };
  });
  const runAt = (position: number) => runs[position];
  return points.map((point) =>
    Object.assign(point, moved(point, runAt), {
      confirmed: runAt(point.confirmed),
      asConfirmed: moved(point.asConfirmed, runAt),
      growth: point.growth.map((measurement) => ({ ...measurement, run: runAt(measurement.run) })),
    })
  );
}

function confirmChanges(values: number[], limits: TrackingLimits): ChangePoint[] {
  const points: ChangePoint[] = [];
  const screen = createScreen(values);
  let lastLook = { run: -Infinity, reading: 0 };
  function look(measured: ChangePoint | undefined, since: number, now: number): Shift[] {
    const start = Math.max(now + 1 - TUNING.lookback, measured ? startOfLevel(points.at(-2)) : since);
    const seen = detectShifts(values.slice(start, now + 1), limits).map((each) => moved(each, (at) => start + at));
    return measured ? measureAgain(measured, seen, start, now) : seen;
  }
  function record(shifts: Shift[], now: number): void {
    for (const shift of shifts.filter((each) => matters(each, now, limits))) {
      points.push(confirm(shift, now, values, points));
      lastLook.reading = 0;
    }
  }
  for (let now = MIN_VALUES - 1; now < values.length; now++) {
    const newest = points.at(-1);
    const measured =
      newest && now - (lastClimb(newest) ?? newest.confirmed) <= TUNING.measuringRuns ? newest : undefined;
    const since = Math.max(startOfLevel(newest), lastClimb(newest) ?? 0);
    const reading = screen(since, now);
    const isDue = now - lastLook.run >= TUNING.lookEvery;
    let shifts: Shift[] = [];
    if ((reading >= 1 && (isDue || reading > lastLook.reading)) || (measured && isDue)) {
      lastLook = { run: now, reading };
      shifts = look(measured, since, now);
    } else if (measured && now === values.length - 1) {
      // A last look only updates the figures. If it could confirm a change, verdicts would depend on where the series ends.
      look(measured, since, now);
    }
    if (shifts.length === 0 && now % TUNING.lookEvery === 0) {
      shifts = rankShift(values, since, now, limits);
    }
    if (shifts.length > 0) {
      record(shifts, now);
    }
  }
  return points;
}

const startOfLevel = (point?: Shift) => (point?.shape === 'drift' ? point.latest : (point?.first ?? 0));

/** A fitted ramp ends a little early, so what follows a drift is measured from the last run at which it still climbed. */
const lastClimb = (point?: ChangePoint) => point?.growth.findLast(({ isClimbing }) => isClimbing)?.run;

/** Updates the point from the shift that is the same change, if the detector still sees one. Gives the later shifts. */
function measureAgain(point: ChangePoint, shifts: Shift[], start: number, now: number): Shift[] {
  // More runs move an edge and even change a shape, so a shift is known best by the level that it crosses.
  const midpoint = (point.before + point.after) / 2;
  const alike = shifts.filter((shift) => directionOf(shift) === directionOf(point) && shift.first <= point.confirmed);
  const same =
    alike.find(({ before, after }) => (before - midpoint) * (after - midpoint) < 0) ??
    alike.find(({ earliest, latest }) => earliest <= point.latest && point.earliest <= latest);
  const later = shifts.filter((shift) => shift !== same && shift.first >= point.first + MIN_RUNS);
  if (same) {
    const beginsInView = start === 0 || start + MIN_RUNS <= point.first;
    Object.assign(point, beginsInView ? same : { latest: same.latest, after: same.after });
    while (later.length > 0 && continuesDrift(later[0], point)) {
      const [{ latest, after }] = later.splice(0, 1);
      Object.assign(point, { latest, after });
    }
    point.undoes = point.undoes && isOldLevel(point.undoes, point.after) ? point.undoes : undefined;
    const isClimbing = point.shape === 'drift' && now - point.latest <= MIN_DRIFT_RUNS;
    if (isClimbing || (point.after - point.growth[point.growth.length - 1].after) * directionOf(point) > 0) {
      point.growth.push({ run: now, after: point.after, isClimbing });
    }
  }
  return later.filter(({ first }) => first > startOfLevel(point));
}

/** A curved drift is fitted as several ramps and small steps. A large step on top of it is a change of its own. */
function continuesDrift(shift: Shift, point: Shift): boolean {
  const isLargeStep = shift.shape === 'step' && isLarge(shift);
  return point.shape === 'drift' && directionOf(shift) === directionOf(point) && !isLargeStep;
}

function matters(
  { shape, first, before, after }: Shift,
  now: number,
  { minSize = 0, resolution = 0 }: TrackingLimits
): boolean {
  // New runs add no evidence for a step long ago. Such a step appears only because its baseline has left the window.
  const isPlausible = shape === 'drift' || now - first <= TUNING.evidenceRuns;
  return isPlausible && Math.abs(after - before) >= Math.max(resolution, minSize * Math.abs(before));
}

function confirm(shift: Shift, now: number, values: number[], earlier: ChangePoint[]): ChangePoint {
  const noiseUpTo = (end: number) => noiseOf(values.slice(Math.max(0, end - TUNING.noiseRuns), end));
  const notUndone = earlier.filter((point) => !earlier.some(({ undoes }) => undoes === point));
  return {
    ...shift,
    confirmed: now,
    asConfirmed: shift,
    growth: [{ run: now, after: shift.after, isClimbing: false }],
    noise: Math.max(noiseUpTo(shift.first), noiseUpTo(now)),
    undoes: notUndone.findLast((point) => isOldLevel(point, shift.after) && !isOldLevel(point, shift.before)),
  };
}

function moved(shift: Shift, to: (position: number) => number): Shift {
  const { shape, before, after } = shift;
  const [previous, first, earliest, latest] = [shift.previous, shift.first, shift.earliest, shift.latest].map(to);
  return { shape, previous, first, earliest, latest, before, after };
}

/**
 * Whether a change only ends an earlier one, and so needs no report. The loss of a lasting improvement does need one.
 * `worse` is the bad direction, or 0 where both are.
 */
export function isReturn(point: ChangePoint, worse: number): boolean {
  const { undoes, first } = point;
  if (!undoes || isReturn(undoes, worse)) {
    return false;
  }
  return directionOf(point) === -worse || first - undoes.first < TUNING.settledRuns * (worse === 0 ? 2 : 1);
}
