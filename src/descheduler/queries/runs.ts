/** A stage summarised over each run of a job, so that it lines up point for point with the job's trend. */
import pLimit from 'p-limit';
import type { Query } from '../../model/query';
import type { Run } from '../../model/run';
import { endOf, gridOver, type Grid } from '../grid';
import { remarksOn } from './remarks';
import { foldPresent, openScope, readNodes, type LiveSource } from './scope';
import { stageSeries, type LiveAnswer, type LiveSeries } from './series';

/** More would finish a long history sooner, and crowd out the dashboard's other panels. */
const RUNS_AT_ONCE = 3;

/** `runs` are one job's, oldest first. Each point sits at its run's start. */
export async function liveRuns(source: LiveSource, query: Query, runs: Run[]): Promise<LiveAnswer> {
  const times = runs.map(({ start }) => start);
  const timed = runs.flatMap((run, position) => {
    const grid = gridOfRun(run);
    return grid ? [{ grid, position }] : [];
  });
  const untimed = runs
    .filter((run) => !gridOfRun(run))
    .map(({ id }) => ({ message: `Run ${id} records no end, so it has no live score.`, run: id }));
  if (timed.length === 0) {
    return { times, series: [], warnings: untimed, notes: [] };
  }

  const scope = await openScope(
    source,
    query,
    timed.map(({ grid }) => endOf(grid))
  );
  const perGrid = await pLimit(RUNS_AT_ONCE).map(timed, ({ grid }) => readNodes(scope, grid));
  const summaries = new Map<string, LiveSeries>();
  perGrid.forEach((stageValues, index) => {
    for (const series of stageSeries(scope, stageValues)) {
      const key = JSON.stringify([series.labels, series.whatIf]);
      const summary = summaries.get(key) ?? { ...series, values: runs.map(() => null) };
      summary.values[timed[index].position] = foldPresent(series.values, query.descheduler.overRun);
      summaries.set(key, summary);
    }
  });
  const { warnings, notes } = remarksOn(scope, perGrid);
  return { times, series: [...summaries.values()], warnings: [...warnings, ...untimed], notes };
}

function gridOfRun({ start, end, result }: Run): Grid | undefined {
  const until = end ?? (result === 'running' ? Date.now() : undefined);
  return until === undefined ? undefined : gridOver(start, until);
}
