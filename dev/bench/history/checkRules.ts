import type { CHECK_TUNING } from '../../../src/analysis/tuning';

/** Each rule of a check, with the values that switch it off. */
export const CHECK_RULES: Array<{ name: string; off: Partial<typeof CHECK_TUNING> }> = [
  { name: 'Noise from recent runs only', off: { noiseRuns: 100 } },
  { name: 'A baseline of the newest runs', off: { baselineRuns: 100 } },
  { name: 'A new level moves the baseline', off: { newLevelRuns: 100 } },
  { name: 'Residuals from neighbours', off: { neighbourRuns: 100 } },
  { name: 'A few bad runs change nothing', off: { badShare: 0 } },
  { name: 'Noise from large residuals', off: { residualDeviations: Infinity } },
  { name: 'A least number of deviations', off: { thresholdDeviations: 0 } },
  { name: "The base runs' worst scores", off: { worstScoreMargin: 0 } },
  { name: 'Wider with few base runs', off: { widening: 0 } },
  { name: 'Noise borrowed from the job', off: { mostBorrowedNoise: 0 } },
  { name: 'A doubling fails a steady series', off: { steadyNoise: 0 } },
  { name: 'A doubling never passes between spikes', off: { calmShare: Infinity } },
  { name: 'Spikes that a short history missed', off: { shortHistoryRuns: 0 } },
  { name: 'A known spike asks for another run', off: { spikeMargin: 0 } },
  { name: 'A flaky series is not missed', off: { expectedShare: 0 } },
];
