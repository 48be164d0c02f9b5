/** What one series' own history says: its baseline, its noise, and how far each run strayed. */
import { levelOf, noiseOf, runningLevels } from '../baseline';
import { CHECK_TUNING } from '../tuning';
import { detectShifts } from '../detectShifts';

/** The scale on which a series' noise adds up. Distances, residuals and noise are all measured on it. */
export interface Scale {
  logarithmic: boolean;
  to(value: number): number;
  from(scaled: number): number;
}

export interface Baseline {
  scale: Scale;
  /** In the series' own unit. */
  level: number;
  /** How many runs the level rests on. */
  levelRuns: number;
  /** A standard deviation. */
  noise: number;
  /** The history without its gaps, oldest first. */
  values: number[];
  /** Each recent value less the median of those around it, oldest first. */
  residuals: number[];
  /** For each residual, how many runs before the newest it was. */
  ages: number[];
}

/** A stray zero becomes a very large residual, and not an infinite one. */
const LOGARITHMIC: Scale = { logarithmic: true, to: (value) => Math.log(Math.max(value, 1e-100)), from: Math.exp };
const LINEAR: Scale = { logarithmic: false, to: (value) => value, from: (scaled) => scaled };

/** `history` has a value. `since` is the earliest of its runs that the level may rest on. */
export function fitBaseline(history: ReadonlyArray<number | null>, since = 0): Baseline {
  const { noiseRuns, badShare, residualDeviations, assumedNoise } = CHECK_TUNING;
  const values = history.filter((value) => value !== null);
  const badRuns = Math.floor(badShare * Math.min(noiseRuns, values.length));
  const logarithmic = values.slice(-noiseRuns).filter((value) => value <= 0).length <= badRuns;
  const scale = logarithmic ? LOGARITHMIC : LINEAR;
  // A series that stays near zero shows its noise only in the rare runs that leave it, so there every run counts.
  const recent = logarithmic ? values.slice(-noiseRuns).map(scale.to) : values;
  const residuals = residualsOf(recent);
  const sizes = new Float64Array(residuals.map(Math.abs)).sort();
  const byResiduals = logarithmic ? sizes[sizes.length - 1 - badRuns] / residualDeviations : sizes[sizes.length - 1];
  const noise = logarithmic && values.length === 1 ? assumedNoise : Math.max(noiseOf(recent), byResiduals);
  const ages = agesOfNewest(history, recent.length);
  const allowed = ages.filter((age) => age < history.length - since).length;
  const levelRuns = Math.min(runsAtLevel(values, scale, noise), allowed || 1);
  return { scale, level: levelOf(values.slice(-levelRuns)), levelRuns, noise, values, residuals, ages };
}

function agesOfNewest(history: ReadonlyArray<number | null>, count: number): number[] {
  const ages: number[] = [];
  for (let age = 0; ages.length < count; age++) {
    if (history[history.length - 1 - age] !== null) {
      ages.push(age);
    }
  }
  return ages.reverse();
}

export function residualsOf(values: number[]): number[] {
  return runningLevels(values, CHECK_TUNING.neighbourRuns).map((level, run) => values[run] - level);
}

/** How many of the newest values make the baseline: fewer than usual where the level has only just changed. */
function runsAtLevel(values: number[], scale: Scale, noise: number): number {
  const { baselineRuns, newLevelRuns } = CHECK_TUNING;
  const usual = Math.min(baselineRuns, values.length);
  const levelOver = (runs: number) => scale.to(levelOf(values.slice(-runs)));
  // Looking for a change point is costly, and matters only where the newest runs disagree with the usual baseline.
  const shift = Math.abs(levelOver(newLevelRuns) - levelOver(usual)) > noise && detectShifts(values, {}).at(-1);
  if (!shift) {
    return usual;
  }
  const first = shift.shape === 'drift' ? shift.latest : shift.first;
  return Math.min(usual, Math.max(newLevelRuns, values.length - first));
}
