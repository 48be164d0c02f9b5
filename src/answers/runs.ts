import { isoTime } from '../model/formatTime';
import type { Query } from '../model/query';
import { oldestFirst, type Run } from '../model/run';
import { createContext, type Answer, type Engine, type QueryScope } from '../series/engine';
import { linked } from '../series/links';
import { releaseOf } from '../series/runLabels';
import { hasResults, runsBefore, selectRuns } from '../series/selectRuns';
import { onlyIn, runColumn } from './columns';
import { defineKind, type Sheet } from './kind';
import { queryOf, requiredJob, runOptions } from './options';

export interface RunRow {
  /** The name that was asked for, an alias perhaps. */
  job: string;
  run: Run;
  /** The result in words, which tell `failed with results` from `failed, no results`. */
  outcome: string;
  /** Set where this run tested another release than the job's run before it. */
  versionChange?: { from: string; to: string };
}

export interface RunsAnswer extends Answer {
  /** Oldest first. */
  runs: RunRow[];
}

export const runsKind = defineKind({
  usage: 'runs <source>',
  description: "print a job's runs, with result, version and commit",
  options: { ...runOptions, ...requiredJob },
  async reply(options, { engine, scope }) {
    const { runs, warnings } = await listRuns(engine, queryOf(options), scope);
    return { result: { runs: runs.map(runJson) }, sheet: runsSheet(runs), warnings };
  },
});

/** How far to look for the version before the first run's. More see past more runs that failed early, and cost reads. */
const RUNS_BACK = 5;

export async function listRuns(engine: Engine, query: Query, scope: QueryScope): Promise<RunsAnswer> {
  const context = createContext({ ...scope, isLight: true });
  const perJob = (await selectRuns(engine, query, context)).map(async ({ job, runs }) => {
    const first = runs.find(({ version }) => version);
    const earlier = first && (await runsBefore(engine, job, query.runs, first, RUNS_BACK, context));
    let release = releaseOf(earlier?.findLast(({ version }) => version)?.version ?? '');
    return runs.map((run): RunRow => {
      const from = release;
      // A run that failed early may not know its version; that is no change.
      release = releaseOf(run.version ?? '') || from;
      const versionChange = from !== '' && from !== release ? { from, to: release } : undefined;
      return { job: job.name, run: linked(run, engine.settings), outcome: outcomeOf(run), versionChange };
    });
  });
  const rows = (await Promise.all(perJob)).flat();
  return { runs: rows.sort((a, b) => oldestFirst(a.run, b.run)), warnings: context.warnings() };
}

/** With results, and without. */
const OUTCOMES = {
  running: ['running', 'running'],
  success: ['passed', 'passed, no results'],
  failure: ['failed with results', 'failed, no results'],
  aborted: ['aborted with results', 'aborted, no results'],
  unknown: ['has results', 'no results'],
};

const outcomeOf = (run: Run) => OUTCOMES[run.result][hasResults(run) ? 0 : 1];

function runJson({ job, run, outcome }: RunRow) {
  const { id, start, end, result, commit, version, link, metrics, metadata } = run;
  const times = { start: isoTime(start), end: end === undefined ? undefined : isoTime(end) };
  return { job, id, ...times, result, outcome, commit, version, link, metrics, metadata };
}

export function runsSheet(rows: RunRow[]): Sheet<RunRow> {
  const colours = { passed: 'green', 'failed with results': 'red', 'failed, no results': 'orange', running: 'blue' };
  return {
    rows,
    columns: [
      { title: 'Job', value: ({ job }) => job },
      runColumn('Run', 'runLink', ({ run }) => run),
      { title: 'Started', type: 'time', value: ({ run }) => run.start },
      { title: 'Outcome', value: ({ outcome }) => outcome, colours, width: 165 },
      ...onlyIn<RunRow>(
        'panel',
        { title: 'Duration', type: 'duration', value: ({ run }) => run.end && run.end - run.start, optional: true },
        { title: 'Metrics', type: 'count', value: ({ run }) => run.metrics.length }
      ),
      { title: 'Version', value: ({ run }) => run.version, optional: true },
      { title: 'Commit', value: ({ run }) => run.commit?.slice(0, 12), width: 130, optional: true },
    ],
  };
}
