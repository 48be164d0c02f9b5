import type { Command } from 'commander';
import { listRuns, type RunRow, type RunsAnswer } from '../answers/runs';
import { answer } from './answer';
import { isoTime } from './cells';
import { queryOf, withRuns, type RunOptions } from './options';
import type { Report } from './report';

const SHORT_COMMIT = 12;

export function addRuns(program: Command): void {
  const command = program.command('runs <source>').description("print a job's runs, with result, version and commit");
  withRuns(command, { jobRequired: true }).action(async (source: string, options: RunOptions) => {
    await answer(source, options, async (engine, scope) => report(await listRuns(engine, queryOf(options), scope)));
  });
}

function report({ runs, warnings }: RunsAnswer): Report {
  return {
    json: { runs: runs.map(runJson) },
    header: ['job', 'run', 'started', 'outcome', 'version', 'commit'],
    rows: runs.map(({ job, run: { id, start, version = '', commit = '' }, outcome }) => [
      job,
      id,
      isoTime(start),
      outcome,
      version,
      commit.slice(0, SHORT_COMMIT),
    ]),
    warnings,
  };
}

function runJson({ job, run, outcome }: RunRow): object {
  const { id, start, end, result, commit, version, link, metrics, metadata } = run;
  const times = { start: isoTime(start), end: end === undefined ? undefined : isoTime(end) };
  return { job, id, ...times, result, outcome, commit, version, link, metrics, metadata };
}
