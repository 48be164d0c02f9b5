/** What happens in the demo. Each event is a factor on the usual level of the measurements that name it. */
import type { DemoRun } from './demoRuns';

export type DemoEvent = (run: DemoRun) => number;

export const RUNS = 90;

/** The age of the first run of the regression that is firing now: kube-proxy's memory on AWS workers. */
export const RECENT_REGRESSION_AGE = 5;
/** Of the regression that has a function and a commit to find: the API server's, in both jobs. */
export const OLDER_REGRESSION_AGE = 37;
const BREACH_AGE = 3;
const SPIKE_AGE = 21;
const NO_CLUSTER_AGES = { gce: [14, 71], aws: [29, 48, 49] };

export const recentRegression: DemoEvent = ({ job, age }) =>
  job.cloud === 'aws' && age <= RECENT_REGRESSION_AGE ? 1.35 : 1;

/** The recent regression came with a new image, not with a commit. */
export const nodeImageOf = (run: DemoRun) => (recentRegression(run) > 1 ? 'demo-os-2.0' : 'demo-os-1.9');

export const olderRegression: DemoEvent = ({ age }) => (age <= OLDER_REGRESSION_AGE ? 1.22 : 1);

/** The pull request runs after the newest run, and undoes the improvement. */
export const PULL_AGE = -1;

export const improvement: DemoEvent = ({ age }) => (age <= 56 && age !== PULL_AGE ? 1.3 : 1);

export const drift: DemoEvent = ({ job, age }) => (job.cloud === 'gce' ? 1.3 - 0.0035 * age : 1);

export const sloBreach: DemoEvent = ({ job, age }) => (job.cloud === 'gce' && age <= BREACH_AGE ? 1.85 : 1);

export const loneSpike: DemoEvent = ({ job, age }) => (job.cloud === 'aws' && age === SPIKE_AGE ? 2.1 : 1);

/** The cluster never came up, so the run left no results. */
export function hasNoCluster({ job, age }: DemoRun): boolean {
  return NO_CLUSTER_AGES[job.cloud].includes(age);
}

/** As in ClusterLoader2, a run that breaks an SLO fails and still writes its results. */
export function hasPassed(run: DemoRun): boolean {
  return !hasNoCluster(run) && sloBreach(run) === 1 && loneSpike(run) === 1;
}
