/** A job's verdicts, worked out when its runs, the settings or the detector change, and stored for every reader. */
import { sum } from 'd3-array';
import { gunzipSync, gzipSync } from 'node:zlib';
import { evaluateJob } from '../alerting/evaluateJob';
import type { JobVerdicts, SeriesVerdict } from '../alerting/verdicts';
import { FINDINGS_VERSION } from '../model/finding';
import { labelsKey, type Labels } from '../model/labels';
import type { Warning, WarningCode } from '../model/problems';
import { statKey, type Quantity } from '../model/table';
import { jobPaths } from '../results/index/format';
import { digestOf } from '../results/index/indexFiles';
import {
  decodeLines,
  encodeLines,
  fromLine,
  summaryHeaderSchema,
  toLine,
  type LinesFile,
  type SummaryHeader,
} from '../results/index/summaryFile';
import { createContext, type Engine } from '../series/engine';
import type { Job } from '../series/jobs';
import type { IndexFolder } from './indexFolder';
import { Numbering } from './numbering';
import { rememberFile } from './rememberFile';

export type Summary = LinesFile<SummaryHeader>;

/** The first line of a summary. */
export interface StoredVerdicts extends Omit<JobVerdicts, 'series'> {
  /** How many series the second line has, and how many samples of `/metrics` they make. */
  seriesCount: number;
  valueCount: number;
  warnings: Warning[];
}

/** The second. A row's first four numbers are positions in the lists. */
interface StoredSeries {
  metrics: string[];
  labels: Labels[];
  quantities: Quantity[];
  runs: Array<SeriesVerdict['latest']['run']>;
  rows: Array<[metric: number, labels: number, quantity: number, run: number, latest: number, baseline?: number]>;
}

const rememberedRevisionOf = rememberFile(digestOf);

/** Of the summary at a path, if that is sound. */
export const summaryHeaderOf = rememberFile((bytes) => openSummary(bytes)?.header);

export function basisOf(folder: IndexFolder, sources: string[]): SummaryHeader['basis'] {
  return sources.toSorted().flatMap((job) => {
    const revision = rememberedRevisionOf(folder, jobPaths(job).manifest);
    return revision ? [[job, revision]] : [];
  });
}

/** Whether a summary was made of this job, from these runs and under these settings. */
export function fits(header: SummaryHeader, now: Pick<SummaryHeader, 'job' | 'key' | 'basis'>): boolean {
  return header.job === now.job && header.key === now.key && JSON.stringify(header.basis) === JSON.stringify(now.basis);
}

export function openSummary(bytes: Uint8Array | undefined): Summary | undefined {
  try {
    // Node's gunzip also tests the checksum, so even a header that it gives belongs to a sound file.
    return bytes && decodeLines(gunzipSync(bytes), summaryHeaderSchema);
  } catch {
    return undefined;
  }
}

/**
 * Analyses a job, keeping what its `earlier` summary told. `engine` must not have seen the job's manifests before
 * `header.basis` was taken.
 */
export async function summarise(
  engine: Engine,
  job: Job,
  header: Pick<SummaryHeader, 'key' | 'basis'>,
  earlier: Summary | undefined,
  signal?: AbortSignal
): Promise<{ bytes: Uint8Array; verdicts: StoredVerdicts }> {
  const context = createContext({ signal });
  const { findings } = (earlier && verdictsIn(earlier)) ?? {};
  const told = findings?.version === FINDINGS_VERSION ? findings : undefined;
  const { series, ...rest } = await evaluateJob(engine, job, context, told);
  const all = context.warnings();
  // A reader of stored findings does not open the runs, and must still hear what was wrong with them.
  rest.findings?.warnings?.push(...all.filter(isOfResults));
  const verdicts: StoredVerdicts = {
    ...rest,
    seriesCount: series.length,
    valueCount: valueCountOf(series),
    warnings: all.filter((warning) => !isOfResults(warning)),
  };
  const lacksCandidates = all.some(({ code }) => code === 'no-candidates');
  const repository = engine.repository && (lacksCandidates ? await headOf(engine) : WHOLE);
  const lines = [toLine(verdicts), JSON.stringify(packSeries(series))];
  return { verdicts, bytes: gzipSync(encodeLines({ job: job.name, ...header, repository }, lines)) };
}

export const valueCountOf = (series: SeriesVerdict[]) =>
  sum(series, ({ baseline }) => (baseline === undefined ? 1 : 2));

const CODES_OF_RESULTS: WarningCode[] = ['unread-file', 'unstable-names', 'mixed-runs', 'no-split'];

const isOfResults = ({ code, run }: Warning) =>
  run !== undefined || code === undefined || CODES_OF_RESULTS.includes(code);

const WHOLE = 'whole';

/** Candidates that a clone lacked are looked for again once it has been fetched. */
export async function hasCandidates({ repository }: SummaryHeader, engine: Engine): Promise<boolean> {
  return !engine.repository || repository === WHOLE || repository === (await headOf(engine));
}

async function headOf({ repository }: Engine): Promise<string> {
  return (await repository?.commitAt(Date.now()).catch(() => undefined)) ?? 'stale';
}

function packSeries(series: SeriesVerdict[]): StoredSeries {
  const metrics = new Numbering<string>(String);
  const labels = new Numbering(labelsKey);
  const quantities = new Numbering(statKey);
  const runs = new Numbering<StoredSeries['runs'][number]>(({ id }) => id);
  const rows = series.map(
    ({ stat, unit, better, latest, baseline, metric, labels: own }): StoredSeries['rows'][number] => [
      metrics.numberOf(metric),
      labels.numberOf(own),
      quantities.numberOf({ stat, unit, better }),
      runs.numberOf(latest.run),
      latest.value,
      baseline,
    ]
  );
  return { metrics: metrics.values, labels: labels.values, quantities: quantities.values, runs: runs.values, rows };
}

export function verdictsIn(summary: Summary): StoredVerdicts | undefined {
  const [line] = summary.lines() ?? [];
  return line ? fromLine(line) : undefined;
}

export function seriesIn(summary: Summary): SeriesVerdict[] {
  const { metrics, labels, quantities, runs, rows = [] }: StoredSeries = JSON.parse(summary.lines()?.[1] ?? '{}');
  return rows.map(([metric, set, quantity, run, value, baseline]) => ({
    job: summary.header.job,
    metric: metrics[metric],
    labels: labels[set],
    ...quantities[quantity],
    latest: { run: runs[run], value },
    baseline: baseline ?? undefined,
  }));
}
