/** Results from a running perf-dash. Its API has charts but no list of runs, so runs are taken from a few charts. */
import { LRUCache } from 'lru-cache';
import { UserError } from '../model/problems';
import { compareRunIds, type Run } from '../model/run';
import { runsWithin, type ReadContext, type Results } from '../results/results';
import type { Transport } from '../storage/storage';
import { chartItems, checkedTables } from './chartItems';
import { importHistory } from './importHistory';
import { FRESH_MS, perfDashApi, type Chart } from './perfDashApi';
import { bareRuns, smallCharts } from './runs';

/** Long enough for one query to fail once, short enough for a refresh to try again. */
const FAILURE_LIFE_MS = 10_000;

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
    const charts = new Set([...smallCharts(metrics), ...named, ...(listings.get(job)?.charts ?? [])]);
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
    importInto: (target, signal) => importHistory(api, target, signal),

    async runs(job, window, context) {
      const metrics = await api.chartNames(job, context.signal);
      const [{ builds }, pages] = await Promise.all([
        list(job, metrics, window.metrics ?? [], context),
        api.runPages(context.signal),
      ]);
      const ids = [...builds.keys()].sort(compareRunIds);
      const prowJobOf = (id: string) => builds.get(id) || job;
      const runs = bareRuns({ job, ids, pages, prowJobOf }, context).map((run, index): Run => ({
        ...run,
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
      return checkedTables(chartItems(metric, chart.builds.get(id) ?? [], report), report);
    },
  };
}
