import { labelValue, NODE_GROUP, type Labels } from '../model/labels';
import type { Choice, Query } from '../model/query';
import type { Run } from '../model/run';
import type { SeriesId } from '../model/series';
import { startAsking, type Answer, type Ask, type Asking, type Engine } from './engine';
import { jobNames } from './jobs';
import { planSeries } from './loadSeries';
import { seriesIn } from './readMetric';
import { runLabels } from './runLabels';
import { metricsOf } from './selectMetrics';
import { selectRuns } from './selectRuns';

export interface ChoicesAnswer extends Answer {
  /** Distinct, in natural order. */
  choices: string[];
}

const naturalOrder = new Intl.Collator('en', { numeric: true }).compare;

/** What a variable or an editor can offer, given the rest of the query. `query.choices` says what is wanted. */
export async function listChoices(engine: Engine, query: Query, ask: Ask): Promise<ChoicesAnswer> {
  const asking = startAsking(ask);
  const found = await FINDERS[query.choices.of]({ engine, query, asking });
  return { choices: [...new Set(found)].filter(Boolean).sort(naturalOrder), warnings: asking.warnings() };
}

interface Search {
  engine: Engine;
  query: Query;
  asking: Asking;
}

// A list is not narrowed by the choice that it is for: picking one value must not hide the others.
const FINDERS: Record<Choice, (search: Search) => Promise<string[]>> = {
  jobs: ({ engine, asking }) => jobNames(engine, asking),
  metrics: async (search) => metricsOf(await runsFor(search)),
  stats: async (search) => (await seriesFor(search, { stats: [] })).map(({ stat }) => stat),
  labels: async (search) => (await seriesFor(search, {})).flatMap(({ labels }) => Object.keys(labels)),
  nodeGroups: (search) => valuesOfLabel(search, NODE_GROUP),
  labelValues: (search) => valuesOfLabel(search, search.query.choices.key),
  runKeys: async (search) => (await labelsOfRuns(search)).flatMap((labels) => Object.keys(labels)),
  runValues: async (search) =>
    (await labelsOfRuns(search)).map((labels) => labelValue(labels, search.query.choices.key)),
};

async function runsFor({ engine, query, asking }: Search): Promise<Run[]> {
  return (await selectRuns(engine, query, asking)).flatMap(({ runs }) => runs);
}

async function labelsOfRuns(search: Search): Promise<Labels[]> {
  const { query } = search;
  const filters = query.runs.filters.filter(({ label }) => label !== query.choices.key);
  return (await runsFor({ ...search, query: { ...query, runs: { ...query.runs, filters } } })).map(runLabels);
}

async function seriesFor({ engine, query, asking }: Search, widened: Partial<Query>): Promise<SeriesId[]> {
  const plans = await planSeries(engine, { ...query, ...widened }, asking);
  const perMetric = plans.map(async ({ metric, runs, shape }) =>
    (await seriesIn(engine, metric, runs, asking)).filter(shape.wants)
  );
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
