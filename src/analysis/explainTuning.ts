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
  /** A share of the whole profile. Less can be significant, and is too little to be anything's cause. */
  smallestGrowth: 0.001,
  /** With fewer runs than this on both sides together, a function's noise is taken to be `assumedNoise` of its level. */
  runsToTellNoise: 4,
  assumedNoise: 0.15,
  /** So many of the largest functions tell what is common to all: their noise, and their rise. */
  typicalFunctions: 100,
  /** A callee explains its caller's growth if it leaves less than this share of it, or this many standard errors. */
  unexplainedShare: 0.1,
  unexplainedZ: 2,
};
