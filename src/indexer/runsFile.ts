/** A segment's runs as Parquet: for SQL, and as the second copy from which a lost segment or manifest is restored. */
import * as z from 'zod';
import { prunedSchema, type Pruned } from '../model/retention';
import { jobPaths, LAYOUT_KEY, segmentSchema, type Segment } from '../results/index/format';
import { parseIndexFile, readVerified } from '../results/index/indexFiles';
import { readParquet } from '../results/index/readParquet';
import { digestIn, type IndexFolder } from './indexFolder';
import { writeParquet } from '../node/parquet/writeParquet';

const layoutSchema = z.object({ job: z.string(), pruned: prunedSchema });

interface RunsFile extends z.output<typeof layoutSchema> {
  segment: Segment;
}

/** Gives the segment with its `runsFile`. */
export async function saveRunsFile(folder: IndexFolder, segment: Segment, pruned: Pruned): Promise<Segment> {
  const { runs } = segment;
  if (runs.length === 0) {
    return segment;
  }
  const { job } = runs[0];
  const columns = [
    { name: 'run', values: runs.map(({ id }) => id) },
    { name: 'start', values: Float64Array.from(runs, ({ start }) => start) },
    ...(['result', 'commit', 'version'] as const).map((name) => ({ name, values: runs.map((run) => run[name] ?? '') })),
    // In a column, because Parquet does not compress its metadata.
    { name: 'segment', values: runs.map((_, row) => (row === 0 ? JSON.stringify(segment) : '')) },
  ];
  return { ...segment, runsFile: await folder.save(jobPaths(job).runsFile, writeParquet(columns, { job, pruned })) };
}

export async function readRunsFile({ storage }: IndexFolder, path: string): Promise<RunsFile> {
  const file = await readParquet(await readVerified(storage, path));
  const segment = parseIndexFile(Buffer.from(file.column('segment')[0]), path, segmentSchema);
  return {
    ...layoutSchema.parse(JSON.parse(file.metadata(LAYOUT_KEY) ?? '')),
    segment: { ...segment, runsFile: digestIn(path) },
  };
}
