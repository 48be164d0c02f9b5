import type { Query } from '../model/query';
import { oldestFirst, type Run } from '../model/run';
import { startAsking, type Answer, type Ask, type Engine } from './engine';
import { linked } from './links';
import { releaseOf } from './runLabels';
import { selectRuns } from './selectRuns';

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

export async function listRuns(engine: Engine, query: Query, ask: Ask): Promise<RunsAnswer> {
  const asking = startAsking(ask);
  const rows = (await selectRuns(engine, query, asking)).flatMap(({ job, runs }) => {
    let release = '';
    return runs.map((run): RunRow => {
      const from = release;
      // A run that failed early may not know its version; that is no change.
      release = releaseOf(run.version ?? '') || from;
      const versionChange = from !== '' && from !== release ? { from, to: release } : undefined;
      return { job: job.name, run: linked(run, engine.settings), outcome: outcomeOf(run), versionChange };
    });
  });
  return { runs: rows.sort((a, b) => oldestFirst(a.run, b.run)), warnings: asking.warnings() };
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
