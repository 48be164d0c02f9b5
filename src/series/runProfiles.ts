/** Profiles as wholes, for what needs more of them than series. */
import { grownFunctions, type GrownFunction } from '../analysis/growth/grownFunctions';
import { canTellNoise } from '../analysis/growth/measureGrowth';
import { formatValue } from '../model/formatNumbers';
import { profileIn, shortName, wholeOf, type Profile } from '../model/profile';
import { mergeProfiles } from '../model/profileBuilder';
import type { Run } from '../model/run';
import { listSome } from '../model/suggest';
import type { ReadContext } from '../results/results';
import { eachRun } from './eachRun';
import type { Engine } from './engine';

/** In the runs' order. A run has none where its files are unreadable, or caught no sample. */
export async function profilesOf({ results }: Engine, runs: Run[], metric: string, context: ReadContext) {
  const profiles: Array<Profile | undefined> = [];
  await eachRun(runs, context.signal, async (run, position) => {
    profiles[position] = run.metrics.includes(metric)
      ? profileIn(await results.tables(run, metric, context))
      : undefined;
  });
  return profiles.flatMap((profile) => (profile && wholeOf(profile) > 0 ? profile : []));
}

/** One kind of profile on the two sides of a change. */
export interface ProfileComparison {
  metric: string;
  /** Each side's runs, merged. */
  before: Profile;
  after: Profile;
  grown: GrownFunction[];
  /** There were enough runs to look for growth. */
  isSearched: boolean;
}

/** Nothing where a side has no profile. */
export function compareProfiles(metric: string, earlier: Profile[], later: Profile[]): ProfileComparison[] {
  const [before, after] = [earlier, later].map((side) => side.filter(({ unit }) => unit === later.at(0)?.unit));
  if (before.length === 0) {
    return [];
  }
  const [grown, isSearched] = [grownFunctions(before, after), canTellNoise(before, after)];
  return [{ metric, before: mergeProfiles(before), after: mergeProfiles(after), grown, isSearched }];
}

export interface FunctionEvidence extends GrownFunction {
  /** The metric. */
  profile: string;
  unit: string;
}

/** Of all profiles, the largest growth first. */
export function functionsIn(comparisons: ProfileComparison[]): FunctionEvidence[] {
  return comparisons
    .flatMap(({ metric, after, grown }) => grown.map((each) => ({ profile: metric, unit: after.unit, ...each })))
    .sort((a, b) => b.share - a.share);
}

const FUNCTIONS_NAMED = 2;

/** Empty where there were no profiles to compare. */
export function functionsText(comparisons: ProfileComparison[]): string {
  const all = functionsIn(comparisons);
  const sentences = all.slice(0, FUNCTIONS_NAMED).map(({ profile, name, file, unit, before, after }) => {
    const where = file && ` (${file.split('/').at(-1)})`;
    return `In ${profile}, ${shortName(name)}${where} grew from ${formatValue(before, unit)} to ${formatValue(after, unit)}.`;
  });
  if (all.length > FUNCTIONS_NAMED) {
    sentences.push(`${all.length} functions grew in all.`);
  }
  const [searched, tooFew] = [true, false].map((wanted) =>
    listSome(comparisons.flatMap(({ metric, isSearched }) => (isSearched === wanted ? metric : [])))
  );
  if (searched && all.length === 0) {
    sentences.push(`In ${searched}, no function grew beyond its own noise and the rise of the whole profile.`);
  }
  if (tooFew) {
    sentences.push(`Too few runs have ${tooFew} to tell a function's growth from noise.`);
  }
  return sentences.join(' ');
}

export const functionJson = ({ profile, name, file, unit, before, after, share, callers }: FunctionEvidence) => ({
  ...{ profile, name, file, unit, before, after, share },
  callers: callers.map((caller) => caller.name),
});
