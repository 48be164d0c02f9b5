/** What `import 'perftrends'` gives: the commands as methods, their flags as options and their JSON as results. */
import * as z from 'zod';
import type { Kind } from './answers/kind';
import { texts, time as timeOption } from './answers/options';
import { KINDS } from './commands/kinds';
import { parseShard } from './indexer/chooseJobs';
import { configSchema } from './model/config';
import { UserError, warningsJson } from './model/problems';
import { parseCutoff } from './model/retention';
import { reporting, validate } from './model/validate';
import { ask, openerFor } from './node/ask';
import type { StorageOptions } from './node/openStorage';
import { readConfig } from './node/readConfig';
import { record as recordRun, type RecordOptions } from './node/record/record';
import type { QueryScope } from './series/engine';

export { UserError };

/** The keys of the YAML file behind `--config`, and `--endpoint`. */
export type Settings = Partial<z.input<typeof configSchema>> & Pick<StorageOptions, 'endpoint'>;

type Method<K> =
  K extends Kind<infer Shape, infer Result>
    ? (
        options?: z.input<z.ZodObject<Shape>>,
        control?: Pick<QueryScope, 'signal' | 'onProgress'>
      ) => Promise<Result & { warnings: ReturnType<typeof warningsJson> }>
    : never;

export type PerfTrends = { [Name in keyof typeof KINDS]: Method<(typeof KINDS)[Name]> };

/** What a method rejects with where `failOn` finds something. */
export class GateError extends UserError {
  constructor(
    message: string,
    readonly result: object
  ) {
    super(message);
  }
}

/** `source` is a SOURCE of the command line. */
export async function open(source: string, { endpoint, ...settings }: Settings = {}): Promise<PerfTrends> {
  const openSource = openerFor(validate(configSchema, settings, 'The settings'), { endpoint });
  const engine = await openSource(source);
  const methodOf =
    (kind: Kind) =>
    async (options = {}, control = {}) => {
      const { result, warnings, failure } = await ask(kind, options, engine, openSource, control);
      // Through text, so that it is the command's JSON to the letter, and shares nothing with the engine's caches.
      const json = JSON.parse(JSON.stringify({ ...result, warnings: warningsJson(warnings) }));
      if (failure) {
        throw new GateError(failure, json);
      }
      return json;
    };
  return Object.fromEntries(Object.entries(KINDS).map(([name, kind]) => [name, methodOf(kind)])) as PerfTrends;
}

const indexOptions = z
  .strictObject({
    job: texts,
    shard: z.string().transform(reporting(parseShard)),
    threads: z.int().min(1),
    onlyTagged: z.boolean(),
    prowConfig: texts,
    repo: z.string(),
    triage: z.string(),
    verify: z.boolean(),
    signal: z.instanceof(AbortSignal),
  })
  .partial()
  .refine(({ onlyTagged, prowConfig }) => !onlyTagged || prowConfig, 'onlyTagged needs prowConfig');

/** Writes or refreshes the index in the directory `out`. A job that fails is in `failures`, and keeps what it had. */
export async function index(
  source: string,
  out: string,
  given: z.input<typeof indexOptions> = {},
  { endpoint, ...settings }: Settings = {}
) {
  const { indexWithFiles } = await import('./indexer/indexWithFiles');
  const { job: jobs, ...options } = validate(indexOptions, given, 'The options');
  const config = validate(configSchema, settings, 'The settings');
  config.aliases.push(...(await readConfig(options)).aliases);
  const { warnings, ...summary } = await indexWithFiles(source, out, config, { ...options, jobs, endpoint });
  return { ...summary, warnings: warningsJson(warnings) };
}

const cutoff = z
  .union([z.number(), z.date(), z.string()])
  .transform(reporting((time) => (typeof time === 'string' ? parseCutoff(time) : Number(time))));

const pruneOptions = z
  .strictObject({ job: texts, before: cutoff, rawBefore: cutoff, dryRun: z.boolean() })
  .partial()
  .refine(({ before, rawBefore }) => (before ?? rawBefore) !== undefined, 'Give before, rawBefore or both');

/** Drops old runs, or their raw rows, from the index in the directory `out`. */
export async function prune(
  out: string,
  given: z.input<typeof pruneOptions>,
  { endpoint: _, ...settings }: Settings = {}
) {
  const { pruneIndex } = await import('./indexer/pruneIndex');
  const { job: jobs, ...options } = validate(pruneOptions, given, 'The options');
  const config = validate(configSchema, settings, 'The settings');
  const { warnings, ...removed } = await pruneIndex(out, { ...options, jobs }, config);
  return { ...removed, warnings: warningsJson(warnings) };
}

type Time = string | number | Date;

/** Adds a run to the tree `to`, which need not exist yet, and so cannot be opened first. */
export async function record(
  files: string | string[],
  { time, ...options }: Omit<RecordOptions, 'time' | 'readers'> & { time?: Time },
  settings: Pick<Settings, 'readers'> = {}
) {
  const { readers } = validate(configSchema, settings, 'The settings');
  const start = time === undefined ? undefined : validate(timeOption('start'), time, 'The time');
  const { warnings, ...recorded } = await recordRun([files].flat(), { ...options, time: start, readers });
  return { ...recorded, warnings: warningsJson(warnings) };
}
