/** The jobs and series that a verdict does not cover. They are counted and named, so that nobody takes them for healthy. */
import { MIN_VALUES } from '../analysis/detectShifts';
import { MIN_RUNS } from '../analysis/shifts/signal';
import { TUNING } from '../analysis/tuning';
import { isChange, type Unjudged } from '../model/finding';
import { dayOf } from '../model/formatTime';
import { formatLabels } from '../model/labels';
import { hasFailed, isDatedAhead } from '../model/run';
import type { SeriesRef } from '../model/series';
import { DAY_MS } from '../model/units';
import { churnIn } from '../series/churnIn';
import { countValues } from '../series/measurements';
import { hasResults, type JobRuns } from '../series/selectRuns';
import type { Series } from '../series/series';
import { isSilentAt, newestRunOf, type ActiveJob } from './health/state';
import { isOpen, type Member } from './incident';

export function unjudgedSeries({ job, metric, stat, labels }: SeriesRef, reason: string): Unjudged {
  return { job, metric, series: [formatLabels(labels), stat].filter(Boolean).join(' '), reason };
}

export const unjudgedJob = (job: string, reason: string): Unjudged => ({ job, metric: '', series: '', reason });

/** A job whose newest runs left no results is not judged by the older ones. Nor is one whose real newest runs may be hidden. */
export function whyJobUnjudged({ job, runs }: JobRuns): Unjudged[] {
  const [past, ahead] = [runs.findLast((run) => !isDatedAhead(run)), runs.find(isDatedAhead)];
  // One that is only a little ahead is soon overtaken.
  if (past && ahead && ahead.start - Date.now() > TUNING.retiredDays * DAY_MS) {
    return [unjudgedJob(job.name, `its run ${ahead.id} is dated in the future, and should be excluded`)];
  }
  const finished = runs.filter((run) => run.result !== 'running' || hasResults(run));
  const emptyRuns = finished.length - 1 - finished.findLastIndex(hasResults);
  const last = emptyRuns === 1 ? 'run' : `${emptyRuns} runs`;
  const reason = emptyRuns === 0 ? 'no finished run is selected' : `its last ${last} left no results`;
  return emptyRuns < Math.min(MIN_RUNS, finished.length) ? [] : [unjudgedJob(job.name, reason)];
}

/** A retired job is left out of a verdict on many jobs. If it is among the `named`, or no other is selected, it is unjudged. */
export function coverageOf(
  jobs: Array<ActiveJob & { unjudged: Unjudged[] }>,
  retired: string[],
  named: string[],
  from = -Infinity
): { leftOut: string[]; unjudged: Unjudged[] } {
  const leftOut = retired.filter((job) => retired.length < jobs.length && !named.includes(job));
  const selectedRanAt = newestRunOf(jobs);
  const unjudged = jobs
    .filter(({ job }) => !leftOut.includes(job))
    .flatMap((own) => whyJobIsStale(own, from, selectedRanAt, retired.includes(own.job)) ?? own.unjudged);
  return { leftOut, unjudged };
}

/** A job is stale if it stopped while the other selected jobs went on, or before the time range began. */
function whyJobIsStale(
  { job, activity }: ActiveJob,
  from: number,
  selectedRanAt: number,
  isRetired: boolean
): Unjudged | undefined {
  if (activity && (isRetired || isSilentAt(activity, selectedRanAt))) {
    const day = dayOf(activity.newestRun.start);
    return unjudgedJob(job, `it is ${isRetired ? 'retired' : 'silent'}, with no run since ${day}`);
  }
  return activity && activity.newestRun.start < from ? unjudgedJob(job, 'it has no run in this time range') : undefined;
}

/** Until someone has decided about it, a series that vanished or is measured otherwise may hide a regression. */
export function whyMemberUnjudged(member: Member): Unjudged[] {
  const mayHide = isChange(member) ? member.verdict === 'measurement' : member.kind === 'vanished';
  const reason = isChange(member) ? 'its measurement changed' : 'vanished';
  return isOpen(member) && mayHide ? [unjudgedSeries(member, reason)] : [];
}

/** For each of one metric's series, why its newest values cannot be judged. One that is no longer reported has none. */
export function whySeriesUnjudged(all: Series[]): Array<string | undefined> {
  const isYoung = ({ values }: Series) => values.at(-1) !== null && countValues(values) < MIN_VALUES;
  const churning = all.some(isYoung) ? churnIn(all).map(({ label }) => label) : [];
  const runs = all.at(0)?.runs ?? [];
  const lastWhole = runs.findLastIndex((run) => !hasFailed(run));
  return all.map((series) => {
    const label = churning.find((name) => Object.hasOwn(series.labels, name));
    if (isYoung(series)) {
      return `fewer than ${MIN_VALUES} runs${label ? `, since the values of its label ${label} never recur` : ''}`;
    }
    const wasUsual = !series.values.slice(Math.max(0, lastWhole + 1 - MIN_RUNS), lastWhole + 1).includes(null);
    const missed = runs.length - 1 - series.values.findLastIndex((value) => value !== null);
    return lastWhole >= 0 && wasUsual && missed >= MIN_RUNS
      ? 'the newest runs failed before they measured it'
      : undefined;
  });
}
