import { labelValue } from '../model/labels';
import { FUNCTION, profileIn, withRest } from '../model/profile';
import type { Run } from '../model/run';
import type { Fold } from '../model/series';
import type { ReadContext } from '../results/results';
import type { SampledSeries } from '../results/sampledSeries';
import { eachRun } from './eachRun';
import type { Engine } from './engine';
import { fold } from './fold';

/**
 * Only a profile's largest functions are rows, so one that grows past that line would seem to be new. This fills such
 * gaps from the profile's details, in place. A function that no sample caught cost nothing.
 */
export async function fillSmallFunctions(
  { results, namer }: Engine,
  { metric, runs, across }: { metric: string; runs: Run[]; across: Fold },
  all: SampledSeries[],
  context: ReadContext
): Promise<void> {
  // The details have the producer's names, which a rule may have changed.
  if (namer.rules.some(({ label }) => label === FUNCTION)) {
    return;
  }
  await eachRun(runs, context.signal, async (run, position) => {
    const lacking = all.filter(({ samples }) => samples[position] === undefined);
    const profile = lacking.length > 0 && profileIn(await results.tables(run, metric, context));
    if (profile) {
      const costs = new Map(withRest(profile, profile.functions).map((each) => [each.name, each]));
      for (const { id, samples } of lacking.filter((series) => series.id.unit === profile.unit)) {
        const cost = costs.get(labelValue(id.labels, FUNCTION))?.[id.stat === 'self' ? 'self' : 'total'];
        samples[position] = fold([cost ?? 0], across);
      }
    }
  });
}
