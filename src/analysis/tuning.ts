/**
 * Every number that was chosen, and not derived, on the way from a series to a verdict. `npm run bench:history` switches
 * each rule off in turn, and docs/benchmarks.md shows what is then lost. A rule that buys nothing is deleted.
 *
 * Unless a comment says otherwise, a count is of the runs that measured the series, and σ is the series' noise.
 */
export const TUNING = {
  // The detector, which finds the shifts in one stretch of a series.

  /** A run is an outlier this many σ from its neighbours. Normal noise almost never gets there. */
  outlierDeviations: 4,
  /** Up to this share of zeros are outliers on a logarithmic scale, and no reason to leave it. */
  rareZeros: 0.05,
  /** The squared z-score that makes an edge a candidate. It is well under any bar, so that candidates miss nothing. */
  candidateBar: 14,
  /** Candidates are sought in ever shorter windows, down to this many runs. */
  smallestWindow: 12,
  /** The squared z-score that a shift needs, besides 2 ln n for the places where it could have been. */
  bar: 33,
  /** A large step that has only just happened needs less, since someone is waiting for it. */
  freshBar: 16,
  /** Its bar rises to the usual one over this many runs. A real step gains evidence faster than that. */
  freshBarRuns: 40,
  /** A change of this fraction is large. Smaller ones are many, by chance too, and nobody needs them early. */
  largeChange: 0.08,
  /** In σ. Real noise wanders, so that enough runs would make any smaller shift significant. */
  smallestEffect: 1.8,
  /** Runs on each side that count as evidence. Older ones say little of today's level. */
  evidenceRuns: 100,
  /** The series' noise weighs as up to this many runs beside the noise of two short levels. */
  seriesNoiseWeight: 20,
  /** The correction for correlated runs grows without bound near 1. */
  largestCorrelation: 0.9,
  /** A run that goes this share of the way to the other level is a stray. A step must outlast a streak of strays. */
  strayShare: 0.8,
  /** A drift must save this many variances of squared error over a step, which names a commit. */
  driftSaving: 8,
  /** Two changes must save this many over one drift. */
  secondChangeSaving: 12,
  /** An edge is possible while its squared error is within this many variances of the best: odds of about 1 in 100. */
  plausibleEdge: 9,
  /** An edge is placed within this many runs of its fit, and no run weighs more than so many variances. */
  edgeSearchRuns: 20,
  largestMisfit: 25,
  /** A shift's two levels are the medians of up to this many runs, which are those that its chart shows. */
  levelRuns: 50,
  /** A drift may run up to the end of its stretch; its level there is taken from this many runs. */
  driftEndRuns: 5,

  // Following a series run by run.

  /** The most values that the detector is shown. More find slower drifts, and make each look dearer. */
  lookback: 350,
  /** The screen calls the detector where the newest values are this many standard errors off, and this many σ. */
  screenZ: 3.6,
  screenDeviations: 1.2,
  /** It holds them against up to this many times as many earlier values, and its noise remembers so many. */
  screenReference: 8,
  screenMemory: 24,
  /** The detector looks this often while it is measuring a new change, or while the screen keeps calling and it finds nothing. */
  lookEvery: 4,
  /** A change is measured for this many runs, since its first three values overstate it. Then it is final. */
  measuringRuns: 20,
  /** The rank test holds this many of the newest values against up to `rankBaseline` before them. */
  rankRuns: 24,
  rankBaseline: 60,
  /** Its z-score. Independent runs reach it once in a few million tests. */
  rankZ: 4.75,
  /** So many of twice as many newest values, each far beyond all earlier ones, are a step too. */
  exceedances: 6,
  /** The runs before a change on which the noise is measured, for its recovery and its range. */
  noiseRuns: 36,
  /** A series is back when it is within this many σ of its old level, or within this fraction of it. */
  recoveryDeviations: 3,
  recoveryShare: 0.05,
  /** The log-likelihood ratio that makes a run count in full towards a recovery. A faint change takes more runs. */
  fullEvidence: 3,
  /** An improvement must last this many runs for its loss to be news. Fewer would alert after every lucky spell. */
  settledRuns: 10,
  /** Unless `minSize` is set. On a very steady series less can be significant, and is still of no interest. */
  smallestChange: 0.01,

  // Series that come and go.

  /** A series is steady where it was missing, or there, in at most this share of its last hundred runs. */
  steadyShare: 0.1,
  /** One that has flickered before comes in bursts, and its streak must be this long, not three. */
  burstRuns: 12,

  // Grouping, in runs of the job.

  /** Streaks of noise put the edge of a step under `faintDeviations` σ off by up to this many runs. */
  edgeSlack: 4,
  faintDeviations: 15,
  /** A cause is looked for no further than this from a first run, so that a rare series joins nothing told long ago. */
  widestOnset: 10,
  /** Drifts that are confirmed within this many runs of each other are one incident. */
  driftOnset: 20,
  /** What comes back within `relapseRuns` of its recovery, and `relapseLimit` of its first start, is told only once. */
  relapseRuns: 10,
  relapseLimit: 25,

  // Suspects.

  /** Runs on each side of a change that show whether a key of the metadata is always changing. */
  metadataRuns: 10,
  /**
   * A commit is ruled out as the first bad one once the runs make another this many times more likely. The true odds are
   * lower, since the levels and the noise are estimates.
   */
  bisectOdds: 1000,

  // What is a change of the measurement, and not of the product.

  /** A product does not get this many times slower or faster. A change of unit, or a mended query, does that. */
  absurdFactor: 200,
  /** So many series that appear or vanish together, or counts that change by this factor, mean that the test changed. */
  manySeries: 5,
  rescaledFactor: 4,

  // The health of a job.

  /** A job is failing where most of this many newest runs left no results. */
  failingRuns: 20,
  /** It is silent after this many of its longer pauses. */
  missedRuns: 3,
  /** It is retired once other jobs have gone on for this many days, and for this many times its allowed silence. */
  retiredDays: 30,
  retiredSilences: 10,

  // Releases.

  /** A series' level at a release is the median of this many runs. */
  releaseRuns: 10,

  // Decisions and urgency.

  /** A series that comes or goes ranks with a change of this fraction. */
  presenceMagnitude: 0.1,
  /** A decision still finds a drift whose start later runs have moved by this share of its length. */
  driftSlack: 0.25,
  /** A decided change is open again once it has grown by this factor, and then by `regrowthMargin` of its level. */
  regrowthFactor: 1.3,
  regrowthMargin: 0.03,
};

/** Those of a check. */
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
  /** It never passes one that has this share of runs within `calmDistance` of its level, unless they repeat it. */
  calmShare: 0.7,
  calmDistance: 0.15,
  repeatDistance: 0.0005,
  /** A history of about this many runs has yet to show the spikes that the job's noisier series have. */
  shortHistoryRuns: 9.5,
  /** One new run that is within this many times a spike on the base may be another spike. */
  spikeMargin: 1.2,
  /** Thresholds narrow with this power of the number of new runs. It would be 0.5 if those were independent. */
  narrowing: 0.25,
  /** A series is missed if this share of base runs have it. Less leaves more checks of flaky series undecided. */
  expectedShare: 0.99,
};

/** The numbers that were chosen for explanations. `npm run bench:profiles` shows what those about functions give. */
export const EXPLAIN_TUNING = {
  /** Runs on each side whose members are read. One can hold 70,000 containers, and three outvote an odd one. */
  memberRuns: 3,
  /** The old range ends this many σ past its usual extreme. Three runs tell σ only roughly. */
  rangeDeviations: 4,
  /** What moved by less than this share of the incident's move stayed flat. */
  flatShare: 0.25,

  /** Runs on each side whose profiles and series are compared. More find less growth, and take in other changes. */
  sideRuns: 10,
  /** Another change of the job ends a side, but leaves it this many runs. */
  fewestSideRuns: 3,
  /** In standard errors. Thousands of functions are tried, and in most profiles none may get there by chance. */
  growthZ: 4.5,
  /** A share of the whole profile. Less is too little to be anything's cause, and most functions need then not be tried. */
  smallestGrowth: 0.001,
  /** With fewer runs than this on both sides together, a function's noise is unknown, and none is named. */
  runsToTellNoise: 4,
  /** So many of the largest functions tell what is common to all: their noise, and their rise. */
  typicalFunctions: 100,
  /** A callee explains its caller's growth if it leaves less than this share of it. Sampling leaves it a little short. */
  unexplainedShare: 0.1,
};
