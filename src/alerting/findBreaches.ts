import { groups } from 'd3-array';
import type { Query } from '../model/query';
import { checkSlos } from '../answers/slo';
import type { QueryContext, Engine } from '../series/engine';
import type { Job } from '../series/jobs';
import { seriesId } from './exportedLabels';
import type { Breach, SeriesVerdict } from './verdicts';
import type { Watches } from './watches';

/** The SLOs that a job's `current` series breach. Watches that exclude the same runs share one reading. */
export async function findBreaches(
  engine: Engine,
  watches: Watches,
  job: Job,
  query: Query,
  current: SeriesVerdict[],
  { signal }: QueryContext
): Promise<Breach[]> {
  const isCurrent = new Set(current.map(seriesId));
  const breaches: Breach[] = [];
  for (const [, alike] of groups(watches.over(job), ({ excludedRuns }) => excludedRuns.join())) {
    const runs = { ...query.runs, exclude: alike[0].excludedRuns };
    for (const row of (await checkSlos(engine, { ...query, runs }, { signal })).rows) {
      const watch = row.status === 'breached' && watches.of({ ...row, sourceJobs: job.sources });
      if (watch && alike.includes(watch) && isCurrent.has(seriesId(row))) {
        breaches.push({ ...row, lasting: row.streak >= watch.sloRuns });
      }
    }
  }
  return breaches;
}
