/** What programs and links that were made for perf-dash get from `serve`. */
import { groups } from 'd3-array';
import { NODE_GROUP } from '../model/labels';
import { isProfile } from '../model/profile';
import { migrateQuery } from '../model/query';
import type { Run } from '../model/run';
import { pickMetrics } from '../model/selector';
import { chartNames, OTHER } from '../perfdash/chartNames';
import { dataItems } from '../perfdash/dataItems';
import { queryFromPerfDashLink } from '../perfdash/link';
import { EVERY_RUN } from '../results/results';
import { createContext, type Engine } from '../series/engine';
import { jobNames, resolveJobs } from '../series/jobs';
import { loadSeries } from '../series/loadSeries';
import { metricsOf, runsOf } from '../series/selectRuns';
import { describeSeries } from '../series/series';
import { TRENDS_PAGE, trendsPageQuery } from '../series/trendsPage';
import type { Page } from './page';
import { indexEngine, type Setup } from './setup';

/** As many as perf-dash shows by default. */
const BUILDS = 100;

interface PerfDashRequest {
  setup: Setup;
  /** The query string, without its `?`. */
  search: string;
}

/** A name that is not known gets status 200 and no body, as it does from perf-dash. */
export async function answerAsPerfDash({ setup, search, route }: PerfDashRequest & { route: string }): Promise<Page> {
  const engine = indexEngine(setup);
  const [job, category, name] = chartIn(search);
  async function reply(): Promise<object | undefined> {
    if (route === 'jobnames') {
      return jobNames(engine, createContext({}));
    }
    const runs = await recentRuns(engine, job);
    const charts = chartNames(metricsOf(runs).filter((metric) => !isProfile(metric))).map((chart) =>
      chart.split(/\/(.*)/s)
    );
    const names = {
      metriccategorynames: [...new Set(charts.map(([first]) => first))],
      metricnames: charts.filter(([first]) => first === category).map(([, second]) => second),
    }[route];
    return names ? (names.length > 0 ? names : undefined) : buildsData(engine, job, `${category}/${name}`, runs);
  }
  return { type: 'json', text: JSON.stringify(await reply()) ?? '' };
}

async function buildsData(engine: Engine, job: string, chart: string, runs: Run[]) {
  if (pickMetrics([metricBehind(chart)], metricsOf(runs)).length === 0) {
    return undefined;
  }
  const query = migrateQuery({ jobs: [job], metrics: [metricBehind(chart)], runs: { last: BUILDS } });
  const measured = (await loadSeries(engine, query, createContext({}))).flatMap(
    ({ metric, labels, stat, unit, values, runs: own }) =>
      values.flatMap((value, at) => (value === null ? [] : { metric, labels, stat, unit, value, build: own[at].id }))
  );
  const builds = groups(measured, ({ build }) => build).map(([build, values]) => [build, dataItems(chart, values)]);
  return { builds: Object.fromEntries(builds), job: runs[runs.length - 1].job, version: 'v1' };
}

/** Sends the `#/?jobname=…` of a link on to the Trends dashboard. */
export async function followPerfDashLink({ setup, search }: PerfDashRequest): Promise<Page> {
  const engine = indexEngine(setup);
  const { grafanaUrl, datasourceUid } = setup.config.alerts;
  const { jobs, metrics, filters, nodeGroups } = migrateQuery(queryFromPerfDashLink(`?${search}`, engine.namer) ?? {});
  const [job = ''] = jobs;
  const runs = await recentRuns(engine, job);
  const [pick] = pickMetrics(metrics.map(metricBehind), metricsOf(runs));
  if (!pick) {
    const lacking = runs.length === 0 ? `job "${job}"` : `chart "${metrics[0]}" of ${job}`;
    return { status: 404, text: `The index has no ${lacking}. perf-dash's job names need --prow-config, or aliases.` };
  }
  // Only a running perf-dash has `TestName`.
  const chosen = [...filters, ...pick.filters].filter(({ label }) => label !== 'TestName');
  const labels = Object.fromEntries([
    ...chosen.map(({ label, values }) => [label, values[0]]),
    ...nodeGroups.map((group) => [NODE_GROUP, group]),
  ]);
  const [stat = ALL, ...stats] = pick.stats;
  const series = { job, metric: pick.metric, labels, stat, unit: '' };
  if (grafanaUrl === undefined) {
    const subject = `${job}: ${describeSeries({ ...series, stat: pick.stats.join(', ') || 'every stat' })}`;
    return { text: `${subject}\n\nSet alerts.grafanaUrl in the config, and this link opens that chart.` };
  }
  const query = trendsPageQuery(series, { datasourceUid, from: Math.floor(runs[0].start), to: 'now' });
  return { url: `${grafanaUrl}${TRENDS_PAGE}?${[query, ...stats.map((each) => `var-stat=${each}`)].join('&')}` };
}

/** Grafana's value for every choice of a variable. */
const ALL = '$__all';

function chartIn(search: string): string[] {
  const parameters = new URLSearchParams(search);
  return ['jobname', 'metriccategoryname', 'metricname'].map((key) => parameters.get(key) ?? '');
}

const metricBehind = (chart: string) => (chart.startsWith(`${OTHER}/`) ? chart.slice(OTHER.length + 1) : chart);

/** Of one job or alias. A wildcard is no name here, or one request could ask for the whole fleet. */
async function recentRuns(engine: Engine, name: string): Promise<Run[]> {
  const context = createContext({});
  const [job] = name === '' || name.includes('*') ? [] : await resolveJobs(engine, [name], context);
  return job ? runsOf(engine, job, { ...EVERY_RUN, limit: BUILDS }, context) : [];
}
