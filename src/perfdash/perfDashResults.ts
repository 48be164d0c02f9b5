/** Results from a running perf-dash. Its API has charts but no list of runs, so runs are taken from a few charts. */
import { groups } from 'd3-array';
import { LRUCache } from 'lru-cache';
import { UserError } from '../model/problems';
import { compareRunIds, timeOfBuild, type Run } from '../model/run';
import { HOUR_MS } from '../model/units';
import { runsWithin, type ReadContext, type Results } from '../results/results';
import type { Transport } from '../storage/storage';
import { chartTables } from './chartTables';
import { FRESH_MS, perfDashApi, type Chart } from './perfDashApi';

/** Each chart is a download, and may know runs that the others lack. */
const CHARTS_PER_LISTING = 6;
/** Long enough for one query to fail once, short enough for a refresh to try again. */
const FAILURE_LIFE_MS = 10_000;

/** Charts with hundreds of items a build, and charts that are often empty. */
const POOR_FOR_LISTING = /Resources|Responsiveness|RequestCount|Benchmark|InitEvents|Restarts/;

interface Listing {
  /** The charts whose builds are the job's runs. */
  charts: Set<string>;
  /** The Prow job of each build. */
  builds: Map<string, string>;
}

export function perfDashResults(baseUrl: string, transport: Transport): Results {
  const api = perfDashApi(baseUrl, transport);
  /** Each run of a chart asks for it in turn, and must not repeat a failed download. */
  const failures = new LRUCache<string, UserError>({ max: 1000, ttl: FAILURE_LIFE_MS });
  const listings = new LRUCache<string, Listing>({ max: 1000 });

  async function chartOf(job: string, name: string, context: ReadContext): Promise<Chart | undefined> {
    const key = JSON.stringify([job, name]);
    const remember = (error: unknown) => {
      if (!(error instanceof UserError)) {
        throw error;
      }
      failures.set(key, error);
      return error;
    };
    const chart = failures.get(key) ?? (await api.chart(job, name, context.signal).catch(remember));
    if (chart instanceof UserError) {
      context.warn({ message: `${name} of ${job} is left out. ${chart.message}`, transient: true });
      return undefined;
    }
    return chart;
  }

  async function list(job: string, metrics: string[], wanted: string[], context: ReadContext): Promise<Listing> {
    const named = metrics.filter((name) => wanted.includes(name));
    const charts = new Set([...chartsToList(metrics), ...named, ...(listings.get(job)?.charts ?? [])]);
    const listing: Listing = { charts, builds: new Map() };
    const add = async (name: string) => {
      const chart = await chartOf(job, name, context);
      chart?.builds.forEach((_, id) => listing.builds.set(id, chart.job));
    };
    await Promise.all([...charts].map(add));
    for (const name of metrics) {
      if (listing.builds.size === 0) {
        await add(name);
      }
    }
    listings.set(job, listing);
    return listing;
  }

  /** A chart can have builds that the listed charts lack; the next listing then reads that chart too. */
  function noteUnlisted(job: string, name: string, chart: Chart, context: ReadContext): void {
    const listing = listings.get(job);
    const unlisted = listing && [...chart.builds.keys()].find((id) => !listing.builds.has(id));
    if (unlisted) {
      listing.charts.add(name);
      const message = `${name} of ${job} has runs that were not listed, such as ${unlisted}. Refresh to include them.`;
      context.warn({ message, transient: true });
    }
  }

  return {
    address: api.address,
    jobs: ({ signal }) => api.jobs(signal),

    async runs(job, window, context) {
      const metrics = await api.chartNames(job, context.signal);
      const [{ builds }, pages] = await Promise.all([
        list(job, metrics, window.metrics ?? [], context),
        api.runPages(context.signal),
      ]);
      const ids = [...builds.keys()].sort(compareRunIds);
      if (ids.some((id) => timeOfBuild(id) === undefined)) {
        context.warn({
          message: `perf-dash does not tell when the numbered runs of ${job} took place. They are drawn in order, an hour apart.`,
        });
      }
      const starts = startsOf(ids);
      const runs = ids.map((id, index): Run => ({
        job,
        id,
        start: starts[index],
        result: 'unknown',
        link: pages && `${pages}/${encodeURIComponent(builds.get(id) || job)}/${encodeURIComponent(id)}`,
        metadata: {},
        metrics,
        // The newest build may still be gaining files.
        revision: index === ids.length - 1 ? String(Math.floor(Date.now() / FRESH_MS)) : 'complete',
      }));
      return runsWithin(runs, window);
    },

    async tables({ job, id }, metric, context) {
      const chart = await chartOf(job, metric, context);
      if (!chart) {
        return [];
      }
      noteUnlisted(job, metric, chart, context);
      const report = (cause: string) => context.warn({ message: `Run ${id}, ${metric}: ${cause}`, run: id });
      return chartTables(metric, chart.builds.get(id) ?? [], report);
    },
  };
}

/** A small chart of each category, since a run that failed midway is only in some. */
function chartsToList(metrics: string[]): string[] {
  const small = metrics.filter((name) => !POOR_FOR_LISTING.test(name));
  const byCategory = groups(small, (name) => name.split('/')[0]);
  return byCategory.slice(0, CHARTS_PER_LISTING).map(([, [first]]) => first);
}

/** `ids` are ascending, so counters come before ids that tell a time. They lead up to the first of those, or to now. */
function startsOf(ids: string[]): number[] {
  const times = ids.map(timeOfBuild);
  const counters = times.filter((time) => time === undefined).length;
  const end = times[counters] ?? Math.floor(Date.now() / HOUR_MS) * HOUR_MS;
  return times.map((time, index) => time ?? end - (counters - index) * HOUR_MS);
}
