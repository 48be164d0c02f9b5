import type { JobVerdicts, SeriesVerdict } from '../alerting/verdicts';
import { findingsKey } from '../incidents/judgedBy';
import { IndexFolder } from '../indexer/indexFolder';
import {
  basisOf,
  fits,
  openSummary,
  seriesIn,
  summarise,
  summaryHeaderOf,
  valueCountOf,
  verdictsIn,
  type StoredVerdicts,
} from '../indexer/summary';
import { isFiring } from '../model/finding';
import { fullKey } from '../model/series';
import { summaryPath, type SummaryHeader } from '../results/index/summaryFile';
import type { Engine } from '../series/engine';
import type { Job } from '../series/jobs';

/** A job's verdicts. Its series stay packed until they are asked for, as a fleet has hundreds of thousands. */
export interface JobSummary {
  /** Changes whenever the rest does. Absent where the job could not be judged whole, and must be tried again. */
  stamp?: string;
  verdicts: StoredVerdicts;
  series(): SeriesVerdict[];
}

/** Each job's summary: as last time if its runs and the settings are, else as stored, else worked out. */
export async function renewSummaries(
  engine: Engine,
  index: string,
  jobs: Job[],
  earlier: Map<string, JobSummary>
): Promise<Map<string, JobSummary>> {
  const [folder, key] = [new IndexFolder(index), findingsKey(engine)];
  const summaries = new Map<string, JobSummary>();
  for (const job of jobs) {
    const basis = basisOf(folder, job.sources);
    const isCurrent = (header?: SummaryHeader) => header && fits(header, { job: job.name, key, basis });
    const header = summaryHeaderOf(folder, summaryPath(job.name));
    const stamp = JSON.stringify([key, basis, isCurrent(header) && header?.digest]);
    const before = earlier.get(job.name);
    if (before?.stamp === stamp) {
      summaries.set(job.name, before);
    } else {
      const file = folder.read(summaryPath(job.name));
      const stored = openSummary(file);
      const kept = stored && isCurrent(stored.header) && verdictsIn(stored);
      const { bytes, verdicts } = kept
        ? { bytes: file, verdicts: kept }
        : await summarise(engine, job, { key, basis }, stored);
      summaries.set(job.name, packed(verdicts.failures.length === 0 ? stamp : undefined, verdicts, bytes));
    }
  }
  return summaries;
}

function packed(stamp: string | undefined, verdicts: StoredVerdicts, bytes: Uint8Array | undefined): JobSummary {
  return {
    stamp,
    verdicts,
    series() {
      const summary = openSummary(bytes);
      return summary ? seriesIn(summary) : [];
    },
  };
}

/** With the series that fire, and as many others as `/metrics` has room for. */
export function unpack(summaries: JobSummary[], mostValues: number): { jobs: JobVerdicts[]; valuesLeftOut: number } {
  let [room, valuesLeftOut] = [mostValues, 0];
  const jobs = summaries.map(({ verdicts, series }): JobVerdicts => {
    const firing = new Set(verdicts.findings?.found.filter(isFiring).map(fullKey));
    const wanted = room > 0 ? series() : firing.size > 0 ? series().filter((each) => firing.has(fullKey(each))) : [];
    room -= verdicts.valueCount;
    valuesLeftOut += verdicts.valueCount - valueCountOf(wanted);
    return { ...verdicts, series: wanted };
  });
  return { jobs, valuesLeftOut };
}
