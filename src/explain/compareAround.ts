import { sort } from 'd3-array';
import { levelOf } from '../analysis/baseline';
import { EXPLAIN_TUNING } from '../analysis/tuning';
import { isChange, type Finding } from '../model/finding';
import { isProfile } from '../model/profile';
import { orderOf } from '../model/run';
import { planMetrics, type MetricPlan } from '../series/loadSeries';
import { compareProfiles, profilesOf, type ProfileComparison } from '../series/runProfiles';
import { metricsOf } from '../series/selectRuns';
import { isSplitLike, sidesOf, type IncidentRuns } from './incidentRuns';

/** Every kind of profile on both sides of the incident, in the job of its most telling member that has any. */
export async function compareAround(incidentRuns: IncidentRuns): Promise<ProfileComparison[]> {
  const { engine, query, context, incident, histories } = incidentRuns;
  for (const history of histories) {
    const member = incident.original.find(({ job }) => job === history.job.name);
    const metrics = metricsOf(history.runs).filter(isProfile);
    if (!member || metrics.length === 0) {
      continue;
    }
    const comparisons: ProfileComparison[] = [];
    const plans = await planMetrics(engine, { ...query, metrics }, [history], context);
    for (const plan of plans.filter((each) => isSplitLike(each, member))) {
      const { before, after } = sidesOf(incidentRuns, plan, member);
      const later = before.length > 0 ? await profilesOf(engine, after, plan.metric, context) : [];
      const earlier = later.length > 0 ? await profilesOf(engine, before, plan.metric, context) : [];
      for (const comparison of compareProfiles(plan.metric, earlier, later)) {
        const mayHoldSteps = isChange(member) && member.shape === 'drift' && comparison.grown.length > 0;
        comparisons.push(mayHoldSteps ? await withoutSteps(incidentRuns, plan, member, comparison) : comparison);
      }
    }
    if (comparisons.length > 0) {
      return sort(comparisons, ({ grown }) => -(grown.at(0)?.share ?? 0));
    }
  }
  return [];
}

/**
 * The two sides of a drift lie far apart, so a function that grew in one step between them shows too. Only one that
 * drifted is part of the way there in the runs at the middle.
 */
async function withoutSteps(
  { engine, context }: IncidentRuns,
  { runs, metric }: MetricPlan,
  { suspects: { good, bad } }: Finding,
  comparison: ProfileComparison
): Promise<ProfileComparison> {
  const { fewestSideRuns, flatShare } = EXPLAIN_TUNING;
  const between = runs.filter((run) => orderOf(run) > orderOf(good) && orderOf(run) < orderOf(bad));
  const middle = between.slice(between.length >> 1).slice(0, fewestSideRuns);
  const profiles = await profilesOf(engine, middle, metric, context);
  const grown = comparison.grown.filter(({ name, before, after }) => {
    const costs = profiles.map(
      ({ functions, weight }) => (functions.find((each) => each.name === name)?.total ?? 0) / weight
    );
    const progress = (levelOf(costs) - before) / (after - before);
    return !(progress < flatShare || progress > 1 - flatShare);
  });
  return { ...comparison, grown };
}
