import { TESTED_COMMITS } from './demoHistory';
import type { DemoJob } from './demoJobs';
import { RUNS } from './plot';

export interface DemoRun {
  job: DemoJob;
  id: string;
  /** How many runs came after it: the newest has age 0. */
  age: number;
  start: number;
  end: number;
  commit: string;
  version: string;
}

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DURATION = 50 * MINUTE;
/** The newest runs follow each other closely, so that Grafana's default range of six hours holds a few. */
const CLOSE_RUNS = 3;
const SNOWFLAKE_EPOCH = 1288834974657;

/** Oldest first. Runs of the same age test the same commit in every job. */
export function demoRuns(job: DemoJob, now: number): DemoRun[] {
  return Array.from({ length: RUNS }, (_, index) => {
    const age = RUNS - 1 - index;
    const hoursAgo = 1.5 * Math.min(age, CLOSE_RUNS) + 8 * Math.max(age - CLOSE_RUNS, 0);
    const end = Math.floor(now / 1000) * 1000 - job.idleMinutes * MINUTE - hoursAgo * HOUR;
    const start = end - DURATION;
    return {
      job,
      id: String(BigInt(start - SNOWFLAKE_EPOCH) << 22n),
      age,
      start,
      end,
      commit: TESTED_COMMITS[index],
      version: age >= 60 ? 'v1.36.0-alpha.1' : age >= 25 ? 'v1.36.0-beta.0' : 'v1.36.0-rc.0',
    };
  });
}
