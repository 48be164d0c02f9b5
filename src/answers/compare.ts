import { max, sort } from 'd3-array';
import * as z from 'zod';
import type { SampleSummary } from '../analysis/compareSamples';
import { formatDelta, formatNumber, formatValue } from '../model/formatNumbers';
import { isoTime } from '../model/formatTime';
import { parseTime } from '../model/parseTime';
import { UsageError, UserError } from '../model/problems';
import type { Query, Side } from '../model/query';
import type { SeriesRef } from '../model/series';
import { listSome } from '../model/suggest';
import { compareSeries, type Comparison, type ComparisonRow } from '../series/compareSeries';
import { createContext, type Answer, type QueryScope, type QueryContext, type Engine } from '../series/engine';
import { loadSeries } from '../series/loadSeries';
import type { Series } from '../series/series';
import { onlyIn, quantityColumn, seriesColumns, shortNames } from './columns';
import { defineKind, type Column, type Sheet } from './kind';
import {
  detectionOptions,
  filters,
  flag,
  queryOf,
  seriesOptions,
  someOf,
  texts,
  time,
  warnOfDefaultLimit,
} from './options';

export interface ComparisonAnswer extends Answer, Comparison {}

export const compareKind = defineKind({
  usage: 'compare <base> [new]',
  description: 'compare two files, folders or sources, or two groups of runs in one source',
  source: 'base',
  options: {
    new: z.string().optional(),
    ...seriesOptions,
    minSize: detectionOptions.minSize,
    baseJob: flag('<job...>', "the base side's job", texts.optional()),
    baseRuns: flag('<filter...>', "the base side's runs, as in --run-where", filters.optional()),
    baseFrom: flag('<time>', "the base side's start", time('start').optional()),
    baseTo: flag('<time>', "the base side's end", time('end').optional()),
    newJob: flag('<job...>', "the new side's job", texts.optional()),
    newRuns: flag('<filter...>', "the new side's runs, as in --run-where", filters.optional()),
    newFrom: flag('<time>', "the new side's start", time('start').optional()),
    newTo: flag('<time>', "the new side's end", time('end').optional()),
    correct: z.boolean().optional().meta({
      value: '',
      help: 'correct p-values for the number of rows (Benjamini-Hochberg), which is the default',
      off: 'test each row by itself, as benchstat does',
    }),
    failOn: flag(
      '<what...>',
      'exit with 1 if a row is worse, or has too few runs or too much noise',
      someOf('worse', 'unjudged').optional()
    ),
  },
  async reply(options, { engine, scope, open }) {
    if (!Object.entries(options).some(([key, value]) => /^(base|new)/.test(key) && value !== undefined)) {
      throw new UsageError('give NEW, or choose two groups of runs with the --base-… and --new-… options');
    }
    const engines = { base: engine, new: options.new === undefined ? engine : await open(options.new) };
    const sideOf = (name: SideName): Side => {
      const [from, to] = [options[`${name}From`], options[`${name}To`]].map((at) =>
        at === undefined ? at : isoTime(at)
      );
      return {
        jobs: options[`${name}Job`] ?? [],
        filters: options[`${name}Runs`] ?? [],
        exclude: [],
        skip: 0,
        from,
        to,
      };
    };
    const comparison = { base: sideOf('base'), new: sideOf('new'), correct: options.correct ?? true };
    const answer = await compareRuns(engines.new, { ...queryOf(options), comparison }, scope, engine);
    const { rows, geomeans, warnings } = answer;
    if (rows.length === 0) {
      throw new UserError(
        ['There is nothing to compare.', ...warnings.slice(0, 3).map(({ message }) => message)].join(' ')
      );
    }
    for (const name of ['base', 'new'] as const) {
      const runWhere = [...(options.runWhere ?? []), ...comparison[name].filters];
      const range = { from: options[`${name}From`] ?? scope.from, to: options[`${name}To`] ?? scope.to };
      const ofSide = { ...options, job: options[`${name}Job`] ?? options.job, runWhere };
      warnings.push(...(await warnOfDefaultLimit(engines[name], ofSide, range)));
    }
    const count = (wanted: string) => rows.filter(({ verdict }) => verdict === wanted).length;
    const gate = {
      selected: rows.length,
      found: { worse: count('worse'), unjudged: count('too-few-runs') + count('too-noisy') },
    };
    return { result: { rows, geomeans }, sheet: comparisonSheet(answer), gate, warnings };
  },
});

type SideName = 'base' | 'new';

/** Compares two groups of runs. `baseEngine` reads the base side, where that is in another source. */
export async function compareRuns(
  engine: Engine,
  query: Query,
  scope: QueryScope,
  baseEngine = engine
): Promise<ComparisonAnswer> {
  const context = createContext(scope);
  const { base, new: next, correct } = query.comparison;
  const [before, after] = await Promise.all([
    loadSeries(baseEngine, ...selectSide(query, base, context)),
    loadSeries(engine, ...selectSide(query, next, context)),
  ]);
  if (baseEngine === engine) {
    warnOfSharedRuns(before, after, context);
  }
  const baseJobs = new Set(before.map(({ job }) => job));
  const newJobs = new Set(after.map(({ job }) => job));
  const sharesJobs = [...newJobs].some((job) => baseJobs.has(job));
  const byJob = sharesJobs && (baseJobs.size > 1 || newJobs.size > 1);
  const pooled = byJob ? [] : [baseJobs, newJobs].filter(({ size }) => size > 1);
  for (const jobs of pooled) {
    context.warn({
      code: 'pairing',
      message: `The runs of ${listSome([...jobs])} are pooled on one side. If they are different tests, compare one job with one.`,
    });
  }
  return {
    ...compareSeries(before, after, { byJob, correct, minSize: query.detection.minSize }, context),
    warnings: context.warnings(),
  };
}

/** The query and the time range that select one side's runs. */
export function selectSide(query: Query, side: Side, context: QueryContext): [Query, QueryContext] {
  const runs = {
    last: side.last ?? query.runs.last,
    skip: side.skip,
    filters: [...query.runs.filters, ...side.filters],
    exclude: [...query.runs.exclude, ...side.exclude],
  };
  const jobs = side.jobs.length > 0 ? side.jobs : query.jobs;
  const from = side.from ? parseTime(side.from, 'start') : context.from;
  const to = side.to ? parseTime(side.to, 'end') : context.to;
  return [
    { ...query, jobs, runs },
    { ...context, from, to },
  ];
}

function warnOfSharedRuns(base: Series[], next: Series[], context: QueryContext): void {
  const runsOf = (side: Series[]) =>
    new Set([...new Set(side.map(({ runs }) => runs))].flat().map(({ job, id }) => `${job}/${id}`));
  const inBase = runsOf(base);
  const shared = [...runsOf(next)].filter((run) => inBase.has(run));
  if (shared.length > 0) {
    context.warn({
      code: 'pairing',
      message: `${shared.length} of the runs are on both sides, which hides differences. Narrow the base or the new side.`,
    });
  }
}

const VERDICT_ORDER = ['worse', 'different', 'better', 'too-noisy', 'too-few-runs', 'same'];

/** A comparison, or a geomean, which has only a delta. */
type SheetRow = SeriesRef & Partial<ComparisonRow> & { meanOf?: number };

export function worstFirst(rows: ComparisonRow[]): ComparisonRow[] {
  return sort(
    rows,
    ({ verdict }) => VERDICT_ORDER.indexOf(verdict),
    (row) => -sizeOf(row.base.center, row.new.center)
  );
}

/** A terminal's is in benchstat's manner, `15.3 ±10%  171.3 ±7%  +1022% (p=0.008 n=5+5)`, which reviewers know. */
export function comparisonSheet({ rows: compared, geomeans }: Comparison): Sheet<SheetRow> {
  const names = shortNames(compared);
  const nameOf = (row: SheetRow) =>
    row.meanOf ? `geomean${names.withMetric ? ` of ${row.metric}` : ''}` : names.nameOf(row);
  const side = (title: string, key: SideName): Array<Column<SheetRow>> => [
    { ...quantityColumn<SheetRow>(title, (row) => row[key]?.center), text: (row) => summaryText(row.unit, row[key]) },
    { title: `${title} ±`, only: 'panel', type: 'percent', value: (row) => row[key]?.spread, width: 80 },
  ];
  const needed = max(compared, ({ runsNeeded }) => runsNeeded);
  const means = geomeans.map(({ unit, rows, ...rest }): SheetRow => ({
    ...rest,
    job: '',
    labels: unit ? { unit } : {},
    stat: '',
    unit,
    meanOf: rows,
  }));
  return {
    rows: [...compared, ...means],
    columns: [
      ...onlyIn<SheetRow>(
        'panel',
        {
          title: 'Verdict',
          value: ({ verdict, runsNeeded: n, meanOf }) =>
            n ? `too few runs (need ${n}+${n})` : (verdict?.replace('-', ' ') ?? `geomean of ${meanOf}`),
          colours: { worse: 'red', better: 'green', different: 'orange' },
          width: needed ? 205 : 125,
        },
        { title: 'Delta', type: 'percent', value: ({ delta }) => delta },
        ...seriesColumns<SheetRow>([], (row) =>
          row.meanOf ? { ...row, job: compared[0].job, labels: {}, stat: '$__all' } : row
        )
      ),
      ...onlyIn<SheetRow>(
        'terminal',
        { title: 'Series', value: nameOf },
        {
          title: 'Stat',
          value: ({ stat, unit }) => (stat && unit && unit !== stat ? `${stat} (${unit})` : stat || unit),
        }
      ),
      ...side('Base', 'base'),
      ...side('New', 'new'),
      { title: 'p', only: 'panel', type: 'probability', value: ({ p }) => p },
      { title: 'n', only: 'panel', value: (row) => row.base && `${row.base.n}+${row.new?.n}`, width: 80 },
      ...onlyIn<SheetRow>(
        'terminal',
        { title: 'Delta', type: 'percent', value: ({ delta }) => delta, text: deltaText },
        {
          title: 'Verdict',
          value: ({ verdict, delta }) =>
            verdict?.replaceAll('-', ' ') ?? (delta === null ? 'needs values above zero' : ''),
        }
      ),
    ],
    notes: names.shared,
    caveat: needed
      ? `Too few runs to tell a change from noise: at least ${needed} are needed on each side.`
      : undefined,
  };
}

function deltaText({ delta = null, p, base, new: next }: SheetRow): string {
  if (!base) {
    return delta === null ? '' : formatDelta(delta);
  }
  return `${formatDelta(delta)} (p=${p?.toFixed(3)} n=${base.n}+${next?.n})`;
}

function summaryText(unit: string, summary?: SampleSummary): string {
  if (!summary) {
    return '';
  }
  const { center, spread, n } = summary;
  const shown = unit === 'bytes' ? formatValue(center, unit) : formatNumber(center);
  // One sample has no spread, which is not a spread of zero.
  return n === 1 ? shown : `${shown} ±${spread === null ? '?' : `${Math.round(spread * 100)}%`}`;
}

/** How much a level moved, for ordering. Halving counts as doubling, and leaving zero, often by a hair, as little. */
function sizeOf(before: number, after: number): number {
  return before * after > 0 ? Math.abs(Math.log(after / before)) : 0;
}
