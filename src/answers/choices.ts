import { labelValue, NODE_GROUP, type Labels } from '../model/labels';
import { UsageError } from '../model/problems';
import { isProfile } from '../model/profile';
import type { Choice, Query } from '../model/query';
import type { Run } from '../model/run';
import type { SeriesId } from '../model/series';
import { createContext, type Answer, type QueryScope, type QueryContext, type Engine } from '../series/engine';
import { jobNames } from '../series/jobs';
import { planSeries } from '../series/loadSeries';
import { seriesIn } from '../series/readMetric';
import { runLabels } from '../series/runLabels';
import { metricsOf, selectRuns } from '../series/selectRuns';
import { defineKind, type Reply, type Sheet } from './kind';
import { queryOf, seriesOptions } from './options';

export interface ChoicesAnswer extends Answer {
  /** Distinct, in natural order. */
  choices: string[];
}

/** `jobs`; with a job, `metrics`; with a metric too, `labels` and `stats`. */
type Listing = Partial<Record<'jobs' | 'metrics' | 'stats', string[]> & { labels: Record<string, string[]> }>;

export const listKind = defineKind({
  usage: 'list <source>',
  description: "list the jobs, a job's metrics, or a metric's labels and stats",
  options: seriesOptions,
  async reply(options, { engine, scope }): Promise<Reply<Listing>> {
    const find = (of: Choice, key = '') => listChoices(engine, { ...queryOf(options), choices: { of, key } }, scope);
    if (!options.metric) {
      const of = options.job ? 'metrics' : 'jobs';
      const { choices, warnings } = await find(of);
      const notes = choices.length === 0 ? [`No ${of} were found in ${engine.results.address}.`] : [];
      return { result: { [of]: choices }, sheet: { ...choicesSheet(choices, of.slice(0, -1)), notes }, warnings };
    }
    if (!options.job) {
      throw new UsageError('--metric needs --job');
    }
    const { choices: stats, warnings } = await find('stats');
    const rows: Array<[name: string, values: string[]]> = [];
    for (const name of (await find('labels')).choices) {
      rows.push([name, (await find('labelValues', name)).choices]);
    }
    const sheet: Sheet<(typeof rows)[number]> = {
      rows,
      columns: [
        { title: 'label', value: ([name]) => name },
        { title: 'values', value: ([, values]) => values.join(', ') },
      ],
      notes: [`stats: ${stats.join(', ')}`],
    };
    return { result: { labels: Object.fromEntries(rows), stats }, sheet, warnings };
  },
});

export const choicesSheet = (rows: string[], title: string): Sheet<string> => ({
  rows,
  columns: [{ title, value: (choice) => choice }],
});

const naturalOrder = new Intl.Collator('en', { numeric: true }).compare;

/** What a variable or an editor can offer, given the rest of the query. `query.choices` says what is wanted. */
export async function listChoices(engine: Engine, query: Query, scope: QueryScope): Promise<ChoicesAnswer> {
  const context = createContext({ ...scope, isLight: true });
  const found = await FINDERS[query.choices.of]({ engine, query, context });
  return { choices: [...new Set(found)].filter(Boolean).sort(naturalOrder), warnings: context.warnings() };
}

interface Search {
  engine: Engine;
  query: Query;
  context: QueryContext;
}

// A list is not narrowed by the choice that it is for: picking one value must not hide the others.
const FINDERS: Record<Choice, (search: Search) => Promise<string[]>> = {
  jobs: ({ engine, context }) => jobNames(engine, context),
  metrics: async (search) => metricsOf(await runsFor(search)),
  profiles: async (search) => metricsOf(await runsFor(search)).filter(isProfile),
  stats: async (search) => (await seriesFor(search, { stats: [] })).map(({ stat }) => stat),
  labels: async (search) => (await seriesFor(search, {})).flatMap(({ labels }) => Object.keys(labels)),
  nodeGroups: (search) => valuesOfLabel(search, NODE_GROUP),
  labelValues: (search) => valuesOfLabel(search, search.query.choices.key),
  runKeys: async (search) => (await labelsOfRuns(search)).flatMap((labels) => Object.keys(labels)),
  runValues: async (search) =>
    (await labelsOfRuns(search)).map((labels) => labelValue(labels, search.query.choices.key)),
};

async function runsFor({ engine, query, context }: Search): Promise<Run[]> {
  return (await selectRuns(engine, query, context)).flatMap(({ runs }) => runs);
}

async function labelsOfRuns(search: Search): Promise<Labels[]> {
  const { query } = search;
  const filters = query.runs.filters.filter(({ label }) => label !== query.choices.key);
  return (await runsFor({ ...search, query: { ...query, runs: { ...query.runs, filters } } })).map(runLabels);
}

async function seriesFor({ engine, query, context }: Search, widened: Partial<Query>): Promise<SeriesId[]> {
  const { plans } = await planSeries(engine, { ...query, ...widened }, context);
  const perMetric = plans.map(async (plan) => (await seriesIn(engine, plan, context)).filter(plan.shape.wants));
  return (await Promise.all(perMetric)).flat();
}

async function valuesOfLabel(search: Search, name: string): Promise<string[]> {
  const { filters, nodeGroups } = search.query;
  const widened = {
    filters: filters.filter(({ label }) => label !== name),
    nodeGroups: name === NODE_GROUP ? [] : nodeGroups,
  };
  return (await seriesFor(search, widened)).map(({ labels }) => labelValue(labels, name));
}
