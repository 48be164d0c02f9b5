/** Whether a job is reporting, failing, silent or retired. That depends on the clock, and on the source's other jobs. */
import { max } from 'd3-array';
import { TUNING } from '../../analysis/tuning';
import type { Activity } from '../../model/activity';
import type { JobFindings } from '../../model/finding';
import { LIMITS } from '../../model/limits';
import { DAY_MS } from '../../model/units';
import { EVERY_RUN } from '../../results/results';
import type { Engine, QueryContext } from '../../series/engine';
import { resolveJobs } from '../../series/jobs';
import { quietly, runsOf } from '../../series/selectRuns';

/** The states that need a person come first. */
export const JOB_STATES = ['failing', 'silent', 'reporting', 'retired'] as const;
export type JobState = (typeof JOB_STATES)[number];

export type ActiveJob = Pick<JobFindings, 'job' | 'activity'>;

export interface ReferenceTimes {
  now: number;
  /** When any job of the source last started a run. */
  sourceRanAt: number;
}

export const isSilentAt = ({ newestRun, allowedSilenceSeconds }: Activity, time: number) =>
  time - (newestRun.end ?? newestRun.start) > 1000 * allowedSilenceSeconds;

/** A whole source that has stopped is not retired but silent: more likely something has broken. */
export function isRetiredAt({ newestRun, allowedSilenceSeconds }: Activity, sourceRanAt: number): boolean {
  const longAgo = Math.max(TUNING.retiredDays * DAY_MS, TUNING.retiredSilences * 1000 * allowedSilenceSeconds);
  return sourceRanAt - newestRun.start > longAgo;
}

export const retiredOf = (jobs: ActiveJob[], sourceRanAt: number) =>
  jobs.flatMap(({ job, activity }) => (activity && isRetiredAt(activity, sourceRanAt) ? job : []));

export function stateOf(activity: Activity, { now, sourceRanAt }: ReferenceTimes): JobState {
  if (isRetiredAt(activity, sourceRanAt)) {
    return 'retired';
  }
  return isSilentAt(activity, now) ? 'silent' : activity.isFailing ? 'failing' : 'reporting';
}

/** A job whose only runs are dated ahead by mistake must not retire the others. */
export const newestRunOf = (jobs: ActiveJob[]) =>
  Math.min(Date.now(), max(jobs, ({ activity }) => activity?.newestRun.start) ?? -Infinity);

/** The source's other jobs are looked at only where one of these has stopped for so long that it may be retired. */
export async function referenceTimesOf(
  engine: Engine,
  jobs: ActiveJob[],
  context: QueryContext
): Promise<ReferenceTimes> {
  const now = Math.min(context.to ?? Infinity, Date.now());
  const own = newestRunOf(jobs);
  if (!jobs.some(({ activity }) => activity && isRetiredAt(activity, now) && !isRetiredAt(activity, own))) {
    return { now, sourceRanAt: own };
  }
  const quiet = quietly(context);
  const others = (await resolveJobs(engine, [], quiet)).filter(({ name }) => !jobs.some(({ job }) => job === name));
  const names = others.flatMap(({ sources }) => sources);
  const stored = (await engine.results.findings?.(names, quiet)) ?? [];
  const unread = others.filter(({ sources }) => !stored.some(({ job }) => sources.includes(job))).slice(0, LIMITS.jobs);
  const newest = await Promise.all(
    unread.map((job) => runsOf(engine, job, { ...EVERY_RUN, to: now, limit: 1 }, quiet))
  );
  const ranAt = Math.max(own, newestRunOf(stored), ...newest.flat().map(({ start }) => start));
  return { now, sourceRanAt: Math.min(now, ranAt) };
}
