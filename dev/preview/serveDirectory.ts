import { max, min } from 'd3-array';
import { stretchesOf, withMargins } from '../../src/grafana/frames/stretches';
import { UserError } from '../../src/model/problems';
import { openStorage } from '../../src/node/openStorage';
import { openResults } from '../../src/results/openResults';
import { EVERY_RUN } from '../../src/results/results';
import { startWebServer } from '../support/webServer';
import type { TimeRange } from './bootData';
import type { PreviewOptions } from './startPreview';

const NEWEST_RUNS = 100;

export interface ServedDirectory {
  /** With a time range that holds the newest runs of every job. */
  options: PreviewOptions;
  rangeOfJob: Map<string, TimeRange>;
  close(): Promise<void>;
}

/** Serves a Prow tree, a plain folder or an index on loopback, since a browser cannot read a directory. */
export async function serveDirectory(root: string): Promise<ServedDirectory> {
  const starts = await runStarts(root);
  const { url, close } = await startWebServer({ root });
  const all = [...starts.values()].flat();
  return {
    options: {
      url,
      jsonData: { source: 'web', address: root },
      caption: root,
      range: around(all),
      chartRange: newestStretch(all),
    },
    rangeOfJob: new Map([...starts].map(([job, times]) => [job, newestStretch(times)])),
    close,
  };
}

async function runStarts(dir: string): Promise<Map<string, number[]>> {
  const results = await openResults(await openStorage(dir));
  // The panels show the warnings.
  const context = { warn() {} };
  const starts = new Map<string, number[]>();
  for (const job of await results.jobs(context)) {
    const runs = await results.runs(job, { ...EVERY_RUN, limit: NEWEST_RUNS }, context);
    if (runs.length > 0) {
      starts.set(
        job,
        runs.map(({ start }) => start)
      );
    }
  }
  if (starts.size === 0) {
    throw new UserError(`There are no results in ${dir}. Give a Prow tree, a folder of result files or an index.`);
  }
  return starts;
}

function around(times: number[]): TimeRange {
  const [from, to] = withMargins([min(times) ?? 0, max(times) ?? 0]).map((time) => new Date(time).toISOString());
  return { from, to };
}

const newestStretch = (times: number[]) => around(stretchesOf(times).at(-1) ?? times);
