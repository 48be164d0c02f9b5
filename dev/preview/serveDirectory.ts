import { statSync } from 'node:fs';
import { max, min, sum } from 'd3-array';
import { stretchesOf, withMargins } from '../../src/grafana/frames/stretches';
import { writeIndex } from '../../src/indexer/writeIndex';
import { UserError } from '../../src/model/problems';
import { settingsSchema, type Settings } from '../../src/model/settings';
import { openSource } from '../../src/node/openSource';
import { EVERY_RUN, type Results } from '../../src/results/results';
import { tempDir } from '../support/tempDir';
import { startWebServer } from '../support/webServer';
import type { TimeRange } from './bootData';
import type { PreviewOptions } from './startPreview';

const NEWEST_RUNS = 100;
/** A run costs a browser some requests. With more, indexing first is quicker, though later files are then not seen. */
const MOST_RAW_RUNS = 500;

/** The panels show the warnings. */
const QUIET = { warn() {} };

export interface ServedDirectory {
  /** With a time range that holds the newest runs of every job. */
  options: PreviewOptions;
  rangeOfJob: Map<string, TimeRange>;
  close(): Promise<void>;
}

/** Serves a directory on loopback, since a browser cannot read one. A file or an address is served as its index. */
export async function serveDirectory(
  root: string,
  settings: Settings = settingsSchema.parse({})
): Promise<ServedDirectory> {
  const results = await openSource(root, { readers: settings.readers });
  const starts = await runStarts(results);
  const counts = await Promise.all([...starts.keys()].map(async (job) => results.countRuns?.(job, QUIET)));
  const isDirectory = statSync(root, { throwIfNoEntry: false })?.isDirectory();
  const index = !isDirectory || (!results.rollups && sum(counts) > MOST_RAW_RUNS) ? tempDir() : undefined;
  if (index) {
    console.log(`Indexing ${sum(counts)} runs in a temporary folder. Start again to see later ones.`);
    await writeIndex(root, index, settings);
  }
  const { url, close } = await startWebServer({ root: index ?? root });
  const all = [...starts.values()].flat();
  return {
    options: {
      url,
      jsonData: { ...settings, source: 'web', address: results.address },
      caption: results.address,
      range: around(all),
      chartRange: newestStretch(all),
    },
    rangeOfJob: new Map([...starts].map(([job, times]) => [job, newestStretch(times)])),
    close,
  };
}

async function runStarts(results: Results): Promise<Map<string, number[]>> {
  const starts = new Map<string, number[]>();
  for (const job of await results.jobs(QUIET)) {
    const runs = await results.runs(job, { ...EVERY_RUN, limit: NEWEST_RUNS }, QUIET);
    if (runs.length > 0) {
      starts.set(
        job,
        runs.map(({ start }) => start)
      );
    }
  }
  if (starts.size === 0) {
    throw new UserError(`There are no results in ${results.address}. Give a Prow tree, result files or an index.`);
  }
  return starts;
}

function around(times: number[]): TimeRange {
  const [from, to] = withMargins([min(times) ?? 0, max(times) ?? 0]).map((time) => new Date(time).toISOString());
  return { from, to };
}

const newestStretch = (times: number[]) => around(stretchesOf(times).at(-1) ?? times);
