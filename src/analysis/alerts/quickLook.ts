import { MIN_RUNS, runToRunNoise } from '../shifts/signal';

/** The last so many values are compared with twice as many before them. */
const WINDOWS = [MIN_RUNS, 6, 12, 24, 48];
/** Values that noise is measured on: few enough to forget an earlier level, and enough to be steady. */
const NOISE_WINDOWS = [15, 36];

/** In noise widths: about two thirds of the smallest shift that the detector reports on this many values. */
const smallestMove = (window: number) => Math.max(1.2, 3.3 / Math.sqrt(window));

/** Whether the first `known` values may end in a move in one of `directions` (1 for up, -1 for down). */
export type QuickLook = (known: number, directions: readonly number[]) => boolean;

/** A lenient screen, which spares the detector about 19 in 20 runs of a quiet series. */
export function createQuickLook(values: number[]): QuickLook {
  const smoothed = values.map((_, i) => medianOfThree(values, Math.max(1, i)));

  /** Of the values [start, end), less the newest, so that equal values give exactly 0. */
  const meanOf = (start: number, end: number, known: number) => {
    let sum = 0;
    for (let i = start; i < end; i++) {
      // The newest value has no successor yet, and takes the median centred on the one before it.
      sum += smoothed[i < known - 1 ? i : i - 1] - values[known - 1];
    }
    return sum / (end - start);
  };

  return (known, directions) => {
    let tolerableNoise = 0;
    for (const window of WINDOWS.filter((width) => width + MIN_RUNS <= known)) {
      const edge = known - window;
      const move = meanOf(edge, known, known) - meanOf(Math.max(0, edge - 2 * window), edge, known);
      if (directions.includes(Math.sign(move))) {
        tolerableNoise = Math.max(tolerableNoise, Math.abs(move) / smallestMove(window));
      }
    }
    // Differences three runs apart take in most of the noise that is correlated.
    const end = known - MIN_RUNS;
    return tolerableNoise > 0 && NOISE_WINDOWS.some((n) => runToRunNoise(values, end - n, end, 3) < tolerableNoise);
  };
}

function medianOfThree(values: number[], at: number): number {
  const low = Math.min(values[at - 1], values[at]);
  const high = Math.max(values[at - 1], values[at]);
  return Math.max(low, Math.min(high, values[at + 1]));
}
