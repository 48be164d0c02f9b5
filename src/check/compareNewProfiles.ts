import { EXPLAIN_TUNING } from '../analysis/tuning';
import { isProfile } from '../model/profile';
import type { Run } from '../model/run';
import type { ReadContext } from '../results/results';
import type { Engine } from '../series/engine';
import { compareProfiles, profilesOf, type ProfileComparison } from '../series/runProfiles';
import { metricsOf } from '../series/selectRuns';
import type { NewRuns } from './chooseRuns';

/** Each kind of profile that the new runs have, against that of the latest base runs. */
export async function compareNewProfiles(
  engine: Engine,
  baseRuns: Run[],
  news: NewRuns[],
  context: ReadContext
): Promise<ProfileComparison[]> {
  const comparisons: ProfileComparison[] = [];
  for (const metric of metricsOf(news.flatMap(({ runs }) => runs)).filter(isProfile)) {
    const latest = baseRuns.filter(({ metrics }) => metrics.includes(metric)).slice(-EXPLAIN_TUNING.sideRuns);
    const after = await Promise.all(news.map((each) => profilesOf(each.engine, each.runs, metric, context)));
    comparisons.push(...compareProfiles(metric, await profilesOf(engine, latest, metric, context), after.flat()));
  }
  return comparisons;
}
