import quickselect from 'quickselect';

/** 1 for up and -1 for down. */
export type Direction = 1 | -1;

/** One series of a check. */
export interface Trial {
  /** For each base run, oldest first. The trials of one check share their runs. */
  history: Array<number | null>;
  /** The repetitions behind each value of `history`. */
  baseSamples: number[][];
  /** The repetitions of each new run that has the series. */
  newSamples: number[][];
  /** The directions in which it can fail. */
  worse: Direction[];
  /** The smallest change that counts: as a fraction of the level, and in the series' unit. */
  minSize: number;
  resolution: number;
  /** The earliest base run that the level may rest on. */
  since?: number;
}

export interface Level {
  level: number;
  /** Distances from the level are differences of logarithms, unless values can be zero or less. */
  logarithmic: boolean;
}

/** How far a series may move from its level. */
export interface Leeway extends Level {
  /** Where the spread comes from: the tails of a history, a few base results, or an assumption. */
  basis: 'history' | 'spread' | 'assumed';
  /** How many values the level rests on. */
  count: number;
  /** The new values that are held against it. */
  values: number[];
  /** The distance past which a move is certain, now or after so many more runs. */
  limit(way: Direction, moreRuns?: number): number;
  /** The distance past which a move is suspect. */
  doubt(way: Direction): number;
}

export function distanceTo(value: number, { level, logarithmic }: Level, way: Direction): number {
  return way * (logarithmic ? Math.log(Math.max(0, value) / level) : value - level);
}

export function valueAt(distance: number, { level, logarithmic }: Level, way: Direction): number {
  return logarithmic ? level * Math.exp(way * distance) : level + way * distance;
}

/** The distance below which a change does not count. */
export function leastDistance({ minSize, resolution }: Trial, at: Level, way: Direction): number {
  return distanceTo(at.level + way * Math.max(minSize * Math.abs(at.level), resolution), at, way);
}

/** The median, several times as quickly as d3's own. */
export function middle(values: number[]): number {
  const upper = values.length >> 1;
  const parted = values.slice();
  quickselect(parted, upper);
  const higher = parted[upper];
  if (values.length % 2 === 0) {
    quickselect(parted, upper - 1, 0, upper - 1);
  }
  return (parted[(values.length - 1) >> 1] + higher) / 2;
}
