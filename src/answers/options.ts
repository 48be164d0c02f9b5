/** The options that kinds share, and the query that they add up to. Each takes a flag's text, or a program's value. */
import * as z from 'zod';
import type { Labels } from '../model/labels';
import { LIMITS } from '../model/limits';
import { parseTime } from '../model/parseTime';
import type { Warning } from '../model/problems';
import { migrateQuery, type Query } from '../model/query';
import { FOLDS } from '../model/series';
import { SENSITIVITIES, typedFilter } from '../model/settings';
import { typedFraction } from '../model/typed';
import { reporting } from '../model/validate';
import { createContext, type Engine, type QueryScope } from '../series/engine';
import { selectRuns } from '../series/selectRuns';

const DEFAULT_RUNS = 100;

/** `value` is the flag's placeholder, such as `<job>` or, where it can be repeated, `<job...>`; a switch has none. */
export const flag = <Schema extends z.ZodType>(value: string, help: string, schema: Schema) =>
  schema.meta({ value, help });

const listOf = <Item extends z.ZodType>(item: Item) =>
  z.transform((given: z.input<Item> | Array<z.input<Item>>): unknown => [given].flat()).pipe(z.array(item));

export const texts = listOf(z.string());
export const filters = listOf(typedFilter);

const keyValue = z
  .string()
  .regex(/^\s*[^=\s][^=]*=/, 'Write key=value, as in workers=24')
  .transform((text) => [text.slice(0, text.indexOf('=')).trim(), text.slice(text.indexOf('=') + 1).trim()]);

/** Each as `key=value`, or all as an object. */
export const keyValues = z
  .transform((given: string | string[] | Labels): unknown =>
    typeof given === 'object' && !Array.isArray(given) ? Object.entries(given).map((entry) => entry.join('=')) : given
  )
  .pipe(listOf(keyValue) as z.ZodType<string[][]>)
  .transform((entries): Labels => Object.fromEntries(entries));

/** Also as `a,b`. */
export const someOf = <const Choice extends string>(...choices: Choice[]) =>
  z
    .transform((given: Choice | Choice[]): unknown => [given].flat().flatMap((text) => String(text).split(',')))
    .pipe(z.array(z.enum(choices, `Allowed choices are ${choices.join(', ')}`)));

export const time = (edge: 'start' | 'end') =>
  z
    .union([z.number(), z.date().transform(Number), z.string()])
    .transform(reporting((given) => (typeof given === 'number' ? given : parseTime(given, edge))));

const numeric = z.union([z.string(), z.number()]).transform(String);

const runCount = numeric
  .refine((text) => /^[1-9]\d*$/.test(text) && +text <= LIMITS.runs, `Give a whole number from 1 to ${LIMITS.runs}`)
  .transform(Number);

const JOB_HELP = 'a job or its alias, with * as a wildcard';
const METRIC_HELP = "a metric, or perf-dash's Category/Name";

export const requiredJob = { job: flag('<job...>', JOB_HELP, texts) };
export const requiredMetric = { metric: flag('<metric...>', METRIC_HELP, texts) };

export const runOptions = {
  job: flag('<job...>', JOB_HELP, texts.optional()),
  runs: flag('<n>', `only the newest N runs (default: ${DEFAULT_RUNS})`, runCount.optional()),
  from: flag(
    '<time>',
    'runs that started at or after this: 2026-03-01, an ISO time or now-7d',
    time('start').optional()
  ),
  to: flag('<time>', 'runs that started at or before this', time('end').optional()),
  runWhere: flag(
    '<filter...>',
    'a filter on result, version, release, commit, id or a metadata key',
    filters.optional()
  ),
  exclude: flag('<run...>', 'leave out this run', texts.optional()),
};

export const seriesOptions = {
  ...runOptions,
  metric: flag('<metric...>', METRIC_HELP, texts.optional()),
  where: flag(
    '<filter...>',
    'only series with label=value, label!=value, label=~regex or label!~regex',
    filters.optional()
  ),
  stat: flag('<stat...>', 'only this stat, such as p99', texts.optional()),
  across: flag('<fold>', "how to fold a series' members in a run (default: max)", z.enum(FOLDS).optional()),
  splitBy: flag('<key...>', "make this key of the runs' metadata a label, to compare like with like", texts.optional()),
  groupBy: flag('<label...>', 'keep only this label and fold the rest together', texts.optional()),
};

export const detectionOptions = {
  sensitivity: flag('<level>', 'how little evidence a change needs', z.enum(SENSITIVITIES).optional()),
  minSize: flag('<size>', 'the smallest change to report: 5% or 0.05', typedFraction.optional()),
};

export const triageOption = { triage: flag('<file>', "the YAML file of people's decisions", z.string().optional()) };

export const repoOption = {
  repo: flag('<dir>', 'a local clone, whose commits are ranked as candidates', z.string().optional()),
};

export const OUT_HELP = 'write a report to this .html or .md file';

export const reportFiles = listOf(z.string().regex(/\.(html?|md|markdown)$/i, 'Give a file that ends in .html or .md'));

export type SharedOptions = z.output<z.ZodObject<typeof seriesOptions & typeof detectionOptions>>;

export function queryOf(options: SharedOptions): Query {
  return migrateQuery({
    jobs: options.job,
    metrics: options.metric,
    stats: options.stat,
    filters: options.where,
    across: options.across,
    groupBy: options.groupBy?.flatMap((labels) => labels.split(',')),
    runs: { last: options.runs ?? DEFAULT_RUNS, filters: options.runWhere, exclude: options.exclude },
    detection: { sensitivity: options.sensitivity, minSize: options.minSize },
  });
}

/** Says so where the default of `--runs` has left runs out. */
export async function warnOfDefaultLimit(
  engine: Engine,
  options: SharedOptions,
  scope: QueryScope
): Promise<Warning[]> {
  const oneMore = queryOf({ ...options, runs: DEFAULT_RUNS + 1 });
  const selected = options.runs === undefined ? await selectRuns(engine, oneMore, createContext(scope)) : [];
  return selected
    .filter(({ runs }) => runs.length > DEFAULT_RUNS)
    .map(({ job: { name } }) => ({
      code: 'run-limit',
      message: `Only the newest ${DEFAULT_RUNS} runs of ${name} were read; --runs takes more.`,
    }));
}
