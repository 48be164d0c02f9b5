/** The kinds of work that rewrite an index, for the tests that interrupt them. */
import { join } from 'node:path';
import { build, latency, startOf } from '../../dev/support/builds';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { pruneIndex } from '../../src/indexer/pruneIndex';
import { ask, daily, index, indexed } from './indexes';

export interface Task {
  start: string;
  /** The command that does what `work` does. */
  args(out: string): string[];
  work(out: string): Promise<unknown>;
}

/** Run by run, so that the next one finds small files to merge. */
async function grown(first: number, last: number) {
  const { tree, out } = await indexed(daily(first));
  for (let day = first; day < last; day++) {
    writeFiles(tree, build(day, { artifacts: latency(day + 1) }));
    await index(tree, out);
  }
  return out;
}

/** The source has only the new runs, so whatever the index drops is gone. */
const adding = (...days: number[]) => {
  const tree = tempDir(Object.assign({}, ...days.map((day) => build(day, { artifacts: latency(day + 1) }))));
  return { work: (out: string) => index(tree, out), args: (out: string) => ['index', tree, out] };
};

export const TASKS: Array<[string, () => Promise<Task>]> = [
  ['compaction', async () => ({ start: await grown(1, 3), ...adding(3) })],
  ['indexing past the end of a segment', async () => ({ start: await grown(125, 127), ...adding(127, 128) })],
  ['an upgrade', async () => ({ start: join(__dirname, '../compatibility/1.0.0/index'), ...adding() })],
  [
    'pruning',
    async () => ({
      start: await grown(132, 132),
      args: (out) => ['prune', out, `--before=${startOf(5)}`, `--raw-before=${startOf(130)}`],
      work: (out) => pruneIndex(out, { before: startOf(5), rawBefore: startOf(130) }),
    }),
  ],
];

/** Each run's value, from rollups and from raw rows. */
export async function pointsIn(out: string): Promise<string[]> {
  const fields = { metrics: ['Latency_load'] };
  const answers = {
    rollup: await ask(out, fields),
    raw: await ask(out, { ...fields, groupBy: ['Verb'], across: 'mean' }),
  };
  return Object.entries(answers).flatMap(([kind, { series, warnings }]) => {
    expect(warnings.filter(({ file }) => file)).toEqual([]);
    return series.flatMap(({ stat, points }) =>
      points.flatMap(({ run, value }) => (value === null ? [] : `${kind} ${stat} ${run.id} ${run.commit} ${value}`))
    );
  });
}
