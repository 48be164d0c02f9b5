/** Results from a running perf-dash. Its API has charts but no list of runs, so runs are taken from a few charts. */
import { groups } from 'd3-array';
import { LRUCache } from 'lru-cache';
import { UserError } from '../model/problems';
import { compareRunIds, type Run } from '../model/run';
import { timeOfBuild } from '../results/buildId';
import { runsWithin, type Reading, type Results } from '../results/results';
import type { Transport } from '../storage/storage';
import { chartTables } from './chartTables';
import { FRESH_MS, perfDashApi, type Chart } from './perfDashApi';

const HOUR_MS = 3_600_000;
const CHARTS_PER_LISTING = 6;
const FAILURE_LIFE_MS = 10_000;

/** Charts with hundreds of items a build, and charts that are often empty. */
const POOR_FOR_LISTING = /Resources|Responsiveness|RequestCount|Benchmark|InitEvents|Restarts/;

export function perfDashResults(baseUrl: string, transport: Transport): Results {
  const api = perfDashApi(baseUrl, transport);
  /** Each run of a chart asks for it in turn, and must not repeat a failed download. */
  const failures = new LRUCache<string, UserError>({ max: 1000, ttl: FAILURE_LIFE_MS });
  /** By job: the charts whose builds are its runs, and those builds. */
  const listings = new LRUCache<string, { charts: Set<string>; builds: Set<string> }>({ max: 1000 });

  async function chartOrFailure(job: string, name: string, signal?: AbortSignal): Promise<Chart | UserError> {
    const key = JSON.stringify([job, name]);
    try {
      return failures.get(key) ?? (await api.chart(job, name, signal));
    } catch (error) {
      if (!(error instanceof UserError)) {
        throw error;
      }
      failures.set(key, error);
      return error;
    }
  }

  async function chartOf(job: string, name: string, { signal, warn }: Reading): Promise<Chart | undefined> {
    const chart = await chartOrFailure(job, name, signal);
    if (chart instanceof UserError) {
      warn({ message: `${name} of ${job} is left out. ${chart.message}`, transient: true });
      return undefined;
    }
    return chart;
  }

  async function buildsOf(job: string, metrics: string[], reading: Reading): Promise<string[]> {
    const builds = new Set<string>();
    const charts = new Set([...chartsToList(metrics), ...(listings.get(job)?.charts ?? [])]);
    const add = async (name: string) => (await chartOf(job, name, reading))?.builds.forEach((_, id) => builds.add(id));
    await Promise.all([...charts].map(add));
    for (const name of metrics) {
      if (builds.size === 0 && !charts.has(name)) {
        await add(name);
      }
    }
    listings.set(job, { charts, builds });
    return [...builds].sort(compareRunIds);
  }

  return {
    address: api.address,
    jobs: ({ signal }) => api.jobs(signal),

    async runs(job, window, reading) {
      const metrics = await api.chartNames(job, reading.signal);
      const ids = await buildsOf(job, metrics, reading);
      if (ids.some((id) => timeOfBuild(id) === undefined)) {
        reading.warn({
          message: `perf-dash does not tell when the numbered runs of ${job} took place. They are drawn in order, an hour apart.`,
        });
      }
      return runsWithin(runsOf(job, ids, metrics), window);
    },

    async tables({ job, id }, metric, reading) {
      const chart = await chartOf(job, metric, reading);
      const listing = listings.get(job);
      const unlisted = listing && [...(chart?.builds.keys() ?? [])].find((build) => !listing.builds.has(build));
      if (unlisted) {
        listing.charts.add(metric);
        reading.warn({
          message: `${metric} of ${job} has runs that were not listed, such as ${unlisted}. Refresh to include them.`,
          transient: true,
        });
      }
      const report = (cause: string) => reading.warn({ message: `Run ${id}, ${metric}: ${cause}`, run: id });
      return chartTables(metric, chart?.builds.get(id) ?? [], report);
    },
  };
}

/** A small chart of each category, since a run that failed midway is only in some. */
function chartsToList(metrics: string[]): string[] {
  const small = metrics.filter((name) => !POOR_FOR_LISTING.test(name));
  const byCategory = groups(small, (name) => name.split('/')[0]);
  return byCategory.slice(0, CHARTS_PER_LISTING).map(([, [first]]) => first);
}

/** `ids` are ascending, so counters come before ids that tell a time. */
function runsOf(job: string, ids: string[], metrics: string[]): Run[] {
  const times = ids.map(timeOfBuild);
  const counters = times.filter((time) => time === undefined).length;
  const afterCounters = times[counters] ?? Math.floor(Date.now() / HOUR_MS) * HOUR_MS;
  return ids.map((id, index) => ({
    job,
    id,
    start: times[index] ?? afterCounters - (counters - index) * HOUR_MS,
    result: 'unknown',
    metadata: {},
    metrics,
    // The newest build may still be gaining files.
    revision: index === ids.length - 1 ? String(Math.floor(Date.now() / FRESH_MS)) : 'complete',
  }));
}
