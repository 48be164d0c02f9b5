/** perf-dash's API has charts but no list of runs, and tells nothing of a run but its id. */
import { groups, min } from 'd3-array';
import { compareRunIds, timeOfBuild, type Run } from '../model/run';
import { HOUR_MS } from '../model/units';
import type { ReadContext } from '../results/results';

/** Each chart is a download, and may know runs that the others lack. */
const CHARTS_PER_LISTING = 6;

/** Charts with hundreds of items a build, and charts that are often empty. */
const POOR_FOR_LISTING = /Resources|Responsiveness|RequestCount|Benchmark|InitEvents|Restarts/;

/** A small chart of each category, since a run that failed midway is only in some. */
export function smallCharts(charts: string[]): string[] {
  const small = charts.filter((name) => !POOR_FOR_LISTING.test(name));
  const byCategory = groups(small, (name) => name.split('/')[0]);
  return byCategory.slice(0, CHARTS_PER_LISTING).map(([, [first]]) => first);
}

interface Builds {
  job: string;
  /** Ascending. */
  ids: string[];
  /** Those that are known from elsewhere. */
  starts?: Map<string, number>;
  /** The address under which each Prow job's runs have their pages. */
  pages?: string;
  prowJobOf(id: string): string;
}

/** A counter tells no time, so its run is put an hour before the next one, or before now. */
export function bareRuns(builds: Builds, context: ReadContext): Array<Omit<Run, 'metrics' | 'revision'>> {
  const { job, ids, starts, pages, prowJobOf } = builds;
  if (ids.some((id) => timeOfBuild(id) === undefined)) {
    context.warn({
      message: `perf-dash does not tell when the numbered runs of ${job} took place. They are drawn in order, an hour apart.`,
    });
  }
  const later = [...(starts ?? [])].filter(([id]) => compareRunIds(id, ids.at(-1) ?? '') > 0);
  let next = min(later, ([, start]) => start) ?? Math.floor(Date.now() / HOUR_MS) * HOUR_MS;
  const newestFirst = ids.toReversed().map((id) => ({
    job,
    id,
    start: (next = starts?.get(id) ?? timeOfBuild(id) ?? next - HOUR_MS),
    result: 'unknown' as const,
    link: pages && `${pages}/${encodeURIComponent(prowJobOf(id))}/${encodeURIComponent(id)}`,
    metadata: {},
  }));
  return newestFirst.reverse();
}
