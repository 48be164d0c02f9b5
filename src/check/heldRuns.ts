import type { Query } from '../model/query';
import type { Run } from '../model/run';
import { createContext, type Engine, type QueryContext } from '../series/engine';
import type { Job } from '../series/jobs';
import { selectRuns } from '../series/selectRuns';
import type { NewRuns } from './chooseRuns';

/** New runs that the job already holds are never judged by themselves, nor by what came after them. */
export async function beforeNewRuns(
  engine: Engine,
  query: Query,
  job: Job,
  news: NewRuns[],
  context: QueryContext
): Promise<[Query, QueryContext]> {
  const held: Run[] = [];
  let { to = Infinity } = context;
  for (const { engine: source, job: own, runs } of news.filter((each) => each.runs.length > 0)) {
    const { address } = source.results;
    const isWithin = `${address}/`.startsWith(`${engine.results.address}/`);
    const owner = address.slice(engine.results.address.length + 1).split('/')[0] || own.name;
    // A run of the tree's other job is another run, whatever its name and time.
    if (isWithin && !job.sources.includes(owner) && (await engine.results.jobs(context)).includes(owner)) {
      continue;
    }
    const around = createContext({ signal: context.signal, from: runs[0].start, to: runs.at(-1)?.start });
    const [coevals] = await selectRuns(engine, { ...query, runs: { filters: [], exclude: [] } }, around);
    // A build's own folder is read as a job, whose one run is named after a file.
    const isItsFolder = ({ id }: Run) => runs.length === 1 && id !== runs[0].id && address.split(/[\\/]/).includes(id);
    // Loose files may share a name and a time by chance, and their times need not tell their order.
    const isDated = (run: Run) => source === engine || run.result !== 'unknown' || isItsFolder(run);
    const same = coevals.runs.filter(
      (run) =>
        isItsFolder(run) ||
        ((isWithin || isDated(run)) && runs.some(({ id, start }) => id === run.id && start === run.start))
    );
    held.push(...same);
    to = Math.min(to, same.find(isDated)?.start ?? Infinity);
  }
  const exclude = [...query.runs.exclude, ...held.map(({ id }) => id)];
  return [
    { ...query, runs: { ...query.runs, exclude } },
    { ...context, to },
  ];
}
