/** Every tuned number of a check. `npm run bench:history` shows what each rule buys. */
export const CHECK_TUNING = {
  /** Noise is measured over so many of the newest runs. More would let a noisy past hide today's regressions. */
  noiseRuns: 20,
  /** The baseline is the median of so many. More lag behind a series that wanders. */
  baselineRuns: 10,
  /** It takes so many runs at a new level to move the baseline there. Fewer would follow a bad run or two. */
  newLevelRuns: 3,
  /** A residual is taken from the median of so many runs on each side, so that steps and longer spells leave none. */
  neighbourRuns: 3,
  /** Up to this share of runs may be bad, or lack a series, and change nothing. Less lets them widen thresholds. */
  badShare: 0.15,
  /** The largest residual of the other runs counts as so many deviations, which shows noise that comes in bursts. */
  residualDeviations: 1.25,
  /** A threshold is at least so many deviations. Fewer catch smaller regressions, and fail more quiet runs. */
  thresholdDeviations: 3,
  /** It is also this many times what the worst series of a base run scores, which allows for the number of series. */
  worstScoreMargin: 2,
  /** And it is wider by this over the number of base runs, since few runs may be calm by chance. */
  widening: 2,
  /** A series that moves at all is taken to be as noisy as the job's noisier ones, within these bounds. */
  leastNoise: 0.005,
  mostBorrowedNoise: 0.04,
  /** The noise of a series with one base run. With more, a doubling would not fail against it. */
  assumedNoise: 0.025,
  /** A doubling always fails a series with less noise than this. More leaves fewer checks undecided, and fails more. */
  steadyNoise: 0.3,
  /** A history of about this many runs has yet to show the spikes that the job's noisier series have. */
  shortHistoryRuns: 9.5,
  /** One new run that is within this many times a spike on the base may be another spike. */
  spikeMargin: 1.2,
  /** Thresholds narrow with this power of the number of new runs. It would be 0.5 if those were independent. */
  narrowing: 0.25,
  /** A series is missed if this share of base runs have it. Less leaves more checks of flaky series undecided. */
  expectedShare: 0.99,
};
