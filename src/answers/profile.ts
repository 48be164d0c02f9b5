import { formatValue } from '../model/formatNumbers';
import { UserError } from '../model/problems';
import { isProfile, wholeOf, type Profile } from '../model/profile';
import { mergeProfiles } from '../model/profileBuilder';
import type { Query } from '../model/query';
import type { Run } from '../model/run';
import { pickMetrics } from '../model/selector';
import { listSome } from '../model/suggest';
import { createContext, type Answer, type Engine, type QueryScope } from '../series/engine';
import { profilesOf } from '../series/runProfiles';
import { metricsOf, selectRuns } from '../series/selectRuns';

/** Without a run's id, the newest profile is looked for among so many runs. */
const RECENT_RUNS = 20;

export interface ProfileAnswer extends Answer {
  metric: string;
  /** The runs of each side, in words. */
  subject: string;
  profile: Profile;
  base?: Profile;
}

export async function findProfile(engine: Engine, query: Query, scope: QueryScope): Promise<ProfileAnswer> {
  const context = createContext(scope);
  const [wanted, wantedAsBase] = [query.profile.runs, query.profile.baseRuns].map((ids) => ids.filter(Boolean));

  async function runsWith(ids: string[]): Promise<Run[]> {
    const filters = ids.length > 0 ? [{ label: 'id', operator: '=' as const, values: ids }] : query.runs.filters;
    const runs = { ...query.runs, filters, last: ids.length || RECENT_RUNS };
    // A run that is named is found wherever the time range lies.
    const within = ids.length > 0 ? { ...context, from: undefined, to: undefined } : context;
    const jobs = await selectRuns(engine, { jobs: query.jobs, runs }, within);
    if (jobs.length !== 1) {
      throw new UserError(`A profile is of one job, and ${jobs.length} are selected.`);
    }
    const lacking = ids.filter((id) => !jobs[0].runs.some((run) => run.id === id));
    if (lacking.length > 0) {
      throw new UserError(`${jobs[0].job.name} has no run ${listSome(lacking)}.`);
    }
    return jobs[0].runs;
  }

  async function sideOf(runs: Run[]): Promise<Profile> {
    const profiles = await profilesOf(engine, runs, metric, context);
    if (profiles.length === 0) {
      const causes = context.warnings().map(({ message }) => message);
      throw new UserError(
        [`There is no ${metric} with any samples in ${named(runs)}.`, ...causes.slice(0, 1)].join(' ')
      );
    }
    return mergeProfiles(profiles);
  }

  const found = await runsWith(wanted);
  const metric = chooseProfile(query.metrics, metricsOf(found).filter(isProfile));
  const runs = wanted.length > 0 ? found : found.filter(({ metrics }) => metrics.includes(metric)).slice(-1);
  const baseRuns = wantedAsBase.length > 0 ? await runsWith(wantedAsBase) : undefined;
  const [profile, base] = [await sideOf(runs), baseRuns && (await sideOf(baseRuns))];
  if (base && base.unit !== profile.unit) {
    throw new UserError(`The two profiles cannot be compared: one is in ${base.unit}, and one in ${profile.unit}.`);
  }
  const subject = named(runs) + (baseRuns ? ` against ${named(baseRuns)}` : '');
  return { metric, subject, profile, base, warnings: context.warnings() };
}

const named = (runs: Run[]) => `run${runs.length > 1 ? 's' : ''} ${listSome(runs.map(({ id }) => id))}`;

/** With no name, the first. */
function chooseProfile(names: string[], available: string[]): string {
  const picked = names.length > 0 ? pickMetrics(names, available).map(({ metric }) => metric) : available.slice(0, 1);
  if (picked.length !== 1) {
    const choices = picked.length > 1 ? picked : available;
    const what =
      names.length > 0 ? `${picked.length > 1 ? 'more than one' : 'no'} profile ${listSome(names)}` : 'no profile';
    throw new UserError(`These runs have ${what}.${choices.length > 0 ? ` There are: ${listSome(choices)}.` : ''}`);
  }
  return picked[0];
}

export const profileText = ({ metric, subject, profile }: ProfileAnswer) =>
  `${metric} of ${subject}: ${formatValue(wholeOf(profile) / profile.weight, profile.unit)} in all.`;
