import type { Warning } from '../model/problems';
import { openSource } from '../node/openSource';
import { readConfig } from '../node/readConfig';
import { createEngine, createContext, type QueryScope, type Engine } from '../series/engine';
import { selectRuns } from '../series/selectRuns';
import { DEFAULT_RUNS, queryOf, type RunOptions } from './options';
import { print, type Report } from './report';
import { progressLine } from './terminal';

/** Shows progress while `work` runs, then prints its report. */
export async function answerWith<R extends Report>(
  options: RunOptions,
  work: (scope: QueryScope) => Promise<R>
): Promise<R> {
  const progress = progressLine();
  const scope: QueryScope = {
    from: options.from,
    to: options.to,
    onProgress: (state) => progress.show('artifacts read', state),
  };
  const report = await work(scope).finally(progress.clear);
  print(report, options.format);
  return report;
}

/** Answers one question about a SOURCE. */
export function answer<R extends Report>(
  source: string,
  options: RunOptions,
  work: (engine: Engine, scope: QueryScope) => Promise<R>
): Promise<R> {
  return answerWith(options, async (scope) => {
    const config = await readConfig(options);
    const engine = createEngine(await openSource(source, options), config);
    const report = await work(engine, scope);
    // Without a range, the newest runs are what was asked for.
    report.warnings?.push(...(options.from === undefined ? [] : await warnOfDefaultLimit(engine, options, scope)));
    return report;
  });
}

/** Says so where the default of `--runs` has left runs out. */
export async function warnOfDefaultLimit(engine: Engine, options: RunOptions, scope: QueryScope): Promise<Warning[]> {
  if (options.runs !== undefined) {
    return [];
  }
  const selected = await selectRuns(engine, queryOf({ ...options, runs: DEFAULT_RUNS + 1 }), createContext(scope));
  return selected
    .filter(({ runs }) => runs.length > DEFAULT_RUNS)
    .map(({ job }) => ({
      message: `Only the newest ${DEFAULT_RUNS} runs of ${job.name} were read; --runs takes more.`,
    }));
}
