import { Option, type Command } from 'commander';
import type { Filter } from '../model/filter';
import { UserError } from '../model/problems';
import type { Side } from '../model/query';
import { openSource } from '../node/openSource';
import { readConfig } from '../node/readConfig';
import { compareRuns, type ComparisonAnswer } from '../answers/compare';
import { createEngine, type QueryScope } from '../series/engine';
import { answerWith, warnOfDefaultLimit } from './answer';
import { isoTime } from './cells';
import { comparisonReport } from './comparisonReport';
import { endTime, filters, queryOf, startTime, texts, withRuns, withSeries, type SeriesOptions } from './options';

const SIDES = ['base', 'new'] as const;
type SideName = (typeof SIDES)[number];

type CompareOptions = SeriesOptions & { correct?: boolean; failOn?: 'worse' } & Partial<
    Record<`${SideName}Job`, string[]> &
      Record<`${SideName}Runs`, Filter[]> &
      Record<`${SideName}${'From' | 'To'}`, number>
  >;

export function addCompare(program: Command): void {
  const command = program
    .command('compare <base> [new]')
    .description('compare two files, folders or sources, or two groups of runs in one source');
  withSeries(withRuns(command, { jobRequired: false }), { metricRequired: false });
  for (const side of SIDES) {
    command
      .option(`--${side}-job <job>`, `the ${side} side's job; repeatable`, texts)
      .option(`--${side}-runs <filter>`, `the ${side} side's runs, as in --run-where; repeatable`, filters)
      .option(`--${side}-from <time>`, `the ${side} side's start`, startTime)
      .option(`--${side}-to <time>`, `the ${side} side's end`, endTime);
  }
  command
    .option('--correct', 'correct p-values for the number of rows (Benjamini-Hochberg)')
    .addOption(new Option('--fail-on <what>', 'exit with 1 if a row is worse').choices(['worse']))
    .action(async (base: string, next: string | undefined, options: CompareOptions) => {
      if (next === undefined && !Object.keys(options).some((key) => /^(base|new)/.test(key))) {
        command.error('error: give NEW, or choose two groups of runs with the --base-… and --new-… options');
      }
      const { worse } = await answerWith(options, async (scope) => {
        const compared = await compare(base, next, options, scope);
        return {
          ...comparisonReport(compared),
          worse: compared.rows.filter(({ verdict }) => verdict === 'worse').length,
        };
      });
      if (options.failOn && worse > 0) {
        throw new UserError(`--fail-on worse: found ${worse}.`);
      }
    });
}

async function compare(
  base: string,
  next: string | undefined,
  options: CompareOptions,
  scope: QueryScope
): Promise<ComparisonAnswer> {
  const config = await readConfig(options);
  const open = async (path: string) => createEngine(await openSource(path, options), config);
  const baseEngine = await open(base);
  const engine = next === undefined ? baseEngine : await open(next);
  const comparison = { base: sideOf('base', options), new: sideOf('new', options), correct: options.correct ?? false };
  const compared = await compareRuns(engine, { ...queryOf(options), comparison }, scope, baseEngine);
  if (compared.rows.length === 0) {
    const causes = compared.warnings.slice(0, 3).map(({ message }) => message);
    throw new UserError(['There is nothing to compare.', ...causes].join(' '));
  }
  for (const [side, source] of [
    ['base', baseEngine],
    ['new', engine],
  ] as const) {
    const { jobs, filters: runWhere } = comparison[side];
    const ofSide = {
      ...options,
      job: jobs.length > 0 ? jobs : options.job,
      runWhere: [...(options.runWhere ?? []), ...runWhere],
    };
    const range = { from: options[`${side}From`] ?? scope.from, to: options[`${side}To`] ?? scope.to };
    compared.warnings.push(...(await warnOfDefaultLimit(source, ofSide, range)));
  }
  return compared;
}

function sideOf(side: SideName, options: CompareOptions): Side {
  const [from, to] = [options[`${side}From`], options[`${side}To`]].map((time) =>
    time === undefined ? undefined : isoTime(time)
  );
  return { jobs: options[`${side}Job`] ?? [], filters: options[`${side}Runs`] ?? [], exclude: [], skip: 0, from, to };
}
