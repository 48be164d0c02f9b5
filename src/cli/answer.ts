import type { Warning } from '../model/problems';
import { openSource } from '../node/openSource';
import { readConfig } from '../node/readConfig';
import { createEngine, startAsking, type Ask, type Engine } from '../query/engine';
import { selectRuns } from '../query/selectRuns';
import { DEFAULT_RUNS, queryOf, type RunOptions } from './options';
import { print, type Report } from './report';
import { progressLine } from './terminal';

/** Shows progress while `work` runs, then prints its report. */
export async function answerWith<R extends Report>(options: RunOptions, work: (ask: Ask) => Promise<R>): Promise<R> {
  const progress = progressLine();
  const ask: Ask = {
    from: options.from,
    to: options.to,
    onProgress: (state) => progress.show('artifacts read', state),
  };
  const report = await work(ask).finally(progress.clear);
  print(report, options.format);
  return report;
}

/** Answers one question about a SOURCE. */
export function answer<R extends Report>(
  source: string,
  options: RunOptions,
  work: (engine: Engine, ask: Ask) => Promise<R>
): Promise<R> {
  return answerWith(options, async (ask) => {
    const config = await readConfig(options);
    const engine = createEngine(await openSource(source, options), config);
    const report = await work(engine, ask);
    // Without a range, the newest runs are what was asked for.
    report.warnings?.push(...(options.from === undefined ? [] : await warnOfDefaultLimit(engine, options, ask)));
    return report;
  });
}

/** Says so where the default of `--runs` has left runs out. */
export async function warnOfDefaultLimit(engine: Engine, options: RunOptions, ask: Ask): Promise<Warning[]> {
  if (options.runs !== undefined) {
    return [];
  }
  const selected = await selectRuns(engine, queryOf({ ...options, runs: DEFAULT_RUNS + 1 }), startAsking(ask));
  return selected
    .filter(({ runs }) => runs.length > DEFAULT_RUNS)
    .map(({ job }) => ({
      message: `Only the newest ${DEFAULT_RUNS} runs of ${job.name} were read; --runs takes more.`,
    }));
}
