/** The options that commands share, and the query that they add up to. */
import { InvalidArgumentError, Option, type Command } from 'commander';
import { parseFilter, withValidPatterns, type Filter } from '../model/filter';
import { LIMITS } from '../model/limits';
import { parseTime } from '../model/parseTime';
import { messageOf } from '../model/problems';
import { migrateQuery, type Query } from '../model/query';
import { FOLDS, type Fold } from '../model/series';
import { SENSITIVITIES, type Detection } from '../model/settings';
import type { StorageOptions } from '../node/openStorage';
import type { ConfigFiles } from '../node/readConfig';
import { FORMATS, type Format } from './report';

export const DEFAULT_RUNS = 100;

/** Makes what `parse` throws a usage error. */
export function parsedBy<T>(parse: (text: string) => T): (text: string) => T {
  return (text) => {
    try {
      return parse(text);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  };
}

export function repeated<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parsedBy(parse)(text)];
}

export const texts = repeated(String);

export const filters = repeated((text) => withValidPatterns(parseFilter(text)));

export const runCount = parsedBy((text) => {
  if (!/^[1-9]\d*$/.test(text) || Number(text) > LIMITS.runs) {
    throw new Error(`Give a whole number from 1 to ${LIMITS.runs}.`);
  }
  return Number(text);
});

export const startTime = parsedBy((text) => parseTime(text, 'start'));
export const endTime = parsedBy((text) => parseTime(text, 'end'));

const fraction = parsedBy((text) => {
  const [, number, percent] = /^(\d*\.?\d+)\s*(%?)$/.exec(text) ?? [];
  if (number === undefined || (!percent && Number(number) > 1)) {
    throw new Error('Give a percentage such as 5%, or a fraction up to 1 such as 0.05.');
  }
  return Number(number) / (percent ? 100 : 1);
});

export interface SourceOptions extends StorageOptions, ConfigFiles {}

export function withSource(command: Command): Command {
  return command
    .option('--endpoint <url>', 'another server for a bucket source')
    .option('--config <file>', 'YAML settings: aliases, naming rules, SLOs, excluded runs, alerts')
    .option('--prow-config <file>', 'a Prow config whose perfDash tags give aliases; repeatable', texts);
}

export interface FormatOptions {
  format: Format;
}

export function withFormat(command: Command): Command {
  return command.addOption(
    new Option('--format <format>', 'how to print the answer').choices(FORMATS).default('table')
  );
}

export interface RunOptions extends SourceOptions, FormatOptions {
  job?: string[];
  runs?: number;
  from?: number;
  to?: number;
  runWhere?: Filter[];
  exclude?: string[];
}

export function withRuns(command: Command, { jobRequired }: { jobRequired: boolean }): Command {
  const job = new Option('--job <job>', 'a job or its alias; repeatable').argParser(texts);
  return withFormat(withSource(command.addOption(job.makeOptionMandatory(jobRequired))))
    .option('--runs <n>', `only the newest N runs (default: ${DEFAULT_RUNS})`, runCount)
    .option('--from <time>', 'runs that started at or after this: 2026-03-01, an ISO time or now-7d', startTime)
    .option('--to <time>', 'runs that started at or before this', endTime)
    .option('--run-where <filter>', 'on result, version, release, commit, id or a metadata key; repeatable', filters)
    .option('--exclude <run>', 'leave out this run; repeatable', texts);
}

export interface SeriesOptions extends RunOptions, Detection {
  metric?: string[];
  where?: Filter[];
  stat?: string[];
  across?: Fold;
  groupBy?: string[];
}

export function withSeries(command: Command, { metricRequired }: { metricRequired: boolean }): Command {
  const metric = new Option('--metric <metric>', "a metric, or perf-dash's Category/Name; repeatable").argParser(texts);
  return command
    .addOption(metric.makeOptionMandatory(metricRequired))
    .option('--where <filter>', 'label=value, label!=value, label=~regex or label!~regex; repeatable', filters)
    .option('--stat <stat>', 'such as p99; repeatable', texts)
    .addOption(new Option('--across <fold>', "how to fold a series' members in a run").choices(FOLDS).default('max'))
    .option('--group-by <label>', 'keep only this label and fold the rest together; repeatable', texts);
}

export function withDetection(command: Command): Command {
  return command
    .addOption(new Option('--sensitivity <level>', 'how little evidence a change needs').choices(SENSITIVITIES))
    .option('--min-size <size>', 'the smallest change to report: 5% or 0.05', fraction);
}

export function queryOf(options: SeriesOptions): Query {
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
