/** A running perf-dash under the names that the files have, so that its history joins theirs in an index. */
import { rollups } from 'd3-array';
import type { Item } from '../formats/items';
import { fingerprint } from '../model/fingerprint';
import { UserError } from '../model/problems';
import { compareRunIds, IMPORTED, isImported, type Run } from '../model/run';
import { runsWithin, type Import, type ImportTarget, type ReadContext } from '../results/results';
import { chartItems, checkedTables } from './chartItems';
import { resolvePerfDashName, usualMetric } from '../model/perfDashNames';
import type { PerfDashApi } from './perfDashApi';
import { bareRuns, smallCharts } from './runs';

/** For each of a job's metrics, the charts that hold a part of it. */
type Sources = Map<string, Set<string>>;

export async function importHistory(api: PerfDashApi, target: ImportTarget, signal?: AbortSignal): Promise<Import> {
  /** From perf-dash's name for a job to Prow's. */
  const prowJobs = new Map<string, string>();
  for (const name of await api.jobs(signal)) {
    const charts = await api.chartNames(name, signal);
    const [chart] = [...smallCharts(charts), ...charts];
    const told = chart && (await api.chart(name, chart, signal).catch(() => signal?.throwIfAborted()));
    prowJobs.set(name, (told && told.job) || name);
  }
  // Where nothing links the two names, people would look for the job under the one that they know.
  const renamed = new Map([...prowJobs].filter(([name, prowJob]) => target.joins(name, prowJob)));
  const jobs = new Map(Array.from(prowJobs.keys(), (name) => [renamed.get(name) ?? name, name]));
  const listings = new Map<string, { sources: Sources; available: string[] }>();

  return {
    renamed,
    address: api.address,
    jobs: async () => [...jobs.keys()].sort(),

    async runs(job, window, context) {
      const name = jobs.get(job);
      if (name === undefined) {
        return [];
      }
      const indexed = await target.runs(job);
      const available = [...new Set(indexed.flatMap(({ metrics }) => metrics))];
      const { sources, metricsOf } = await survey(api, name, available, context);
      listings.set(job, { sources, available });
      const prowJob = prowJobs.get(name) ?? name;
      if (job !== prowJob && indexed.length === 0) {
        const message = `perf-dash's ${name} is Prow's ${prowJob}. An alias, as from --prow-config, joins their histories.`;
        context.warn({ message });
      }
      const ids = [...metricsOf.keys()].sort(compareRunIds);
      const starts = new Map(indexed.map(({ id, start }) => [id, start]));
      const fromFiles = new Set(indexed.filter((run) => !isImported(run)).map(({ id }) => id));
      const runs = bareRuns(
        { job, ids, starts, pages: await api.runPages(context.signal), prowJobOf: () => prowJob },
        context
      )
        .filter(({ id }) => !window.known?.has(id) && !fromFiles.has(id))
        .map((run): Run => {
          const metrics = [...(metricsOf.get(run.id) ?? [])].sort();
          return { ...run, metrics, revision: `${IMPORTED}${fingerprint(metrics)}` };
        });
      return runsWithin(runs, window);
    },

    async tables({ job, id }, metric, context) {
      const { sources, available = [] } = listings.get(job) ?? {};
      const report = (cause: string) => context.warn({ message: `Run ${id}, ${metric}: ${cause}`, run: id });
      const perChart: Item[][] = [];
      for (const chart of sources?.get(metric) ?? []) {
        const { builds } = await api.chart(jobs.get(job) ?? job, chart, context.signal);
        perChart.push(itemsByMetric(chart, builds.get(id) ?? [], available, report).get(metric) ?? []);
      }
      return checkedTables(joined(perChart), report);
    },
  };
}

/** Reads every chart of a job, since only they tell which builds have which metrics. */
async function survey(api: PerfDashApi, job: string, available: string[], context: ReadContext) {
  const sources: Sources = new Map();
  const metricsOf = new Map<string, Set<string>>();
  for (const chart of await api.chartNames(job, context.signal)) {
    try {
      for (const [id, dataItems] of (await api.chart(job, chart, context.signal)).builds) {
        for (const metric of itemsByMetric(chart, dataItems ?? [], available, () => undefined).keys()) {
          sources.set(metric, (sources.get(metric) ?? new Set<string>()).add(chart));
          metricsOf.set(id, (metricsOf.get(id) ?? new Set<string>()).add(metric));
        }
      }
    } catch (error) {
      if (!(error instanceof UserError)) {
        throw error;
      }
      context.warn({ message: `${chart} of ${job} is left out. ${error.message}`, transient: true, undelivered: true });
    }
  }
  return { sources, metricsOf };
}

function itemsByMetric(
  chart: string,
  dataItems: unknown[],
  available: string[],
  report: (cause: string) => void
): Map<string, Item[]> {
  const items = chartItems(chart, dataItems, report);
  // An index that was filled under the charts' own names goes on that way.
  if (available.includes(chart)) {
    return new Map([[chart, items]]);
  }
  const known = resolvePerfDashName(chart, available)?.metrics ?? [];
  const metric = known.length === 1 ? known[0] : (usualMetric(chart) ?? chart);
  const isByTest = /\/(Load)?Scheduling/.test(chart);
  const withoutTest = ({ labels: { TestName, ...labels }, measures }: Item): Item => ({ labels, measures });
  return new Map(
    rollups(
      items,
      (members) => (isByTest ? members.map(withoutTest) : members),
      ({ labels }) => (isByTest && labels.TestName ? ofTest(chart, labels.TestName) : metric)
    )
  );
}

function ofTest(chart: string, testName: string): string {
  const [test, prometheus] = testName.split(/-(?=prometheus$)/);
  const measurement = chart.endsWith('Throughput') ? 'SchedulingThroughput' : 'SchedulingMetrics';
  return `${measurement}${prometheus ? 'Prometheus' : ''}_${/^(pod-|vanilla)/.test(test) ? 'density_' : ''}${test}`;
}

/** Charts split a file's item by stat, or show it twice. An item that one chart repeats is another sample, and stays. */
function joined(perChart: Item[][]): Item[] {
  const items = new Map<string, Item>();
  for (const ofChart of perChart) {
    const repeats = new Map<string, number>();
    for (const { labels, measures } of ofChart) {
      const text = JSON.stringify(labels);
      repeats.set(text, (repeats.get(text) ?? 0) + 1);
      const key = `${repeats.get(text)} ${text}`;
      const earlier = items.get(key)?.measures ?? [];
      const further = measures.filter(({ stat }) => !earlier.some((measure) => measure.stat === stat));
      items.set(key, { labels, measures: [...earlier, ...further] });
    }
  }
  return [...items.values()];
}
