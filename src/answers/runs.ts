import type { Query } from '../model/query';
import { oldestFirst, type Run } from '../model/run';
import { createContext, type Answer, type QueryScope, type Engine } from '../series/engine';
import { linked } from '../series/links';
import { releaseOf } from '../series/runLabels';
import { selectRuns } from '../series/selectRuns';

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

export async function listRuns(engine: Engine, query: Query, scope: QueryScope): Promise<RunsAnswer> {
  const context = createContext(scope);
  const rows = (await selectRuns(engine, query, context)).flatMap(({ job, runs }) => {
    let release = '';
    return runs.map((run): RunRow => {
      const from = release;
      // A run that failed early may not know its version; that is no change.
      release = releaseOf(run.version ?? '') || from;
      const versionChange = from !== '' && from !== release ? { from, to: release } : undefined;
      return { job: job.name, run: linked(run, engine.settings), outcome: outcomeOf(run), versionChange };
    });
  });
  return { runs: rows.sort((a, b) => oldestFirst(a.run, b.run)), warnings: context.warnings() };
}

function outcomeOf({ result, metrics }: Run): string {
  const hasResults = metrics.length > 0;
  switch (result) {
    case 'running':
      return 'running';
    case 'success':
      return hasResults ? 'passed' : 'passed, no results';
    case 'failure':
      return hasResults ? 'failed with results' : 'failed, no results';
    case 'aborted':
      return hasResults ? 'aborted with results' : 'aborted, no results';
    case 'unknown':
      return hasResults ? 'has results' : 'no results';
  }
}
