/** The verdicts of `serve`. They stay on the evaluator's thread, which hands out only their text. */
import { sort, sum } from 'd3-array';
import { evaluate } from '../alerting/evaluate';

import { seriesId } from '../alerting/exportedLabels';
import { LINKS } from '../alerting/rules';
import { healthNow, toSamples, type Sample } from '../alerting/samples';
import { describeVerdict, destinationOf, lastRegression } from '../alerting/seriesLinks';
import type { SeriesVerdict, Verdicts } from '../alerting/verdicts';
import { decisionsOf } from '../incidents/assess';
import { chooseJobs, underAliases } from '../indexer/chooseJobs';
import { IndexFolder } from '../indexer/indexFolder';
import { publishDecisions } from '../indexer/publish/fleet';
import { messageOf } from '../model/problems';
import { jobPaths } from '../results/index/format';
import { createContext, type Engine } from '../series/engine';
import { exposition } from './exposition';
import type { Page } from './page';
import { indexEngine, type Setup } from './setup';
import { renewSummaries, unpack, type JobSummary } from './summaries';

export interface Evaluation {
  /** Every job was judged whole. */
  complete: boolean;
  /** The text of the samples that cannot change before the next evaluation. */
  settled: Uint8Array[];
  /** The samples that count seconds from a time. */
  ages: Sample[];
  /** For the log. */
  problems: string[];
}

let summaries = new Map<string, JobSummary>();
let last: { inputs: string; verdicts: Verdicts; evaluation: Evaluation } | undefined;

export async function evaluateIndex({ setup, serveUrl }: { setup: Setup; serveUrl: string }): Promise<Evaluation> {
  const engine = indexEngine(setup);
  const indexed = await engine.results.jobs({ warn() {} });
  const { jobs } = chooseJobs(underAliases(indexed, setup.config.aliases), setup, setup.index);
  const watched = jobs.filter(({ sources, name }) => engine.watches.over([...sources, name]).length > 0);
  summaries = await renewSummaries(engine, setup.index, watched, summaries);
  const unpublished = await (setup.decisions &&
    publishDecisions(new IndexFolder(setup.index), setup.decisions).catch(messageOf));

  const stamps = Array.from(summaries.values(), ({ stamp }) => stamp);
  const states = healthNow(Array.from(summaries.values(), ({ verdicts }) => verdicts)).map(({ state }) => state);
  const inputs = JSON.stringify([stamps, states, setup, serveUrl, await decisionsOf(engine, createContext({}))]);
  if (inputs !== last?.inputs || stamps.includes(undefined)) {
    last = { inputs, ...(await toEvaluation(engine, setup, serveUrl)) };
  }
  const { settled, problems, ...rest } = last.evaluation;
  return {
    ...rest,
    settled: [...settled, await exposition(indexSizes(setup.index, indexed))],
    problems: [...problems, ...(unpublished ? [`Panels do not get the decisions. ${unpublished}`] : [])],
  };
}

async function toEvaluation(engine: Engine, setup: Setup, serveUrl: string) {
  const { maxSeries } = setup.config.alerts;
  const { jobs, valuesLeftOut } = unpack([...summaries.values()], maxSeries);
  const byJob = new Map(jobs.map((each) => [each.job, each]));
  const isPart = Boolean(setup.jobs ?? setup.shard ?? setup.tagged);
  const verdicts = await evaluate(engine, {
    // An empty list would mean every job.
    jobs: isPart ? ['', ...byJob.keys()] : [],
    earlier: last?.verdicts,
    stored: byJob,
  });
  const stored = Array.from(summaries.values(), (summary) => summary.verdicts);
  const { samples, dropped } = toSamples(verdicts, maxSeries, serveUrl, setup.config.alerts);
  dropped.value += valuesLeftOut;
  const health: Sample[] = [
    { gauge: 'perftrends_watched_series', value: sum(stored, ({ seriesCount }) => seriesCount) },
    { gauge: 'perftrends_idle_watches', value: verdicts.idleWatches.length },
    ...Object.entries(dropped).map(([kind, value]): Sample => ({
      gauge: 'perftrends_dropped_series',
      labels: { kind },
      value,
    })),
    ...verdicts.jobs.map(({ job, failures }): Sample => ({
      gauge: 'perftrends_job_evaluation_success',
      labels: { perf_job: job },
      value: Number(failures.length === 0),
    })),
  ];
  const warnings = [verdicts, ...stored, ...stored.flatMap(({ findings }) => findings ?? [])].flatMap(
    (part) => part.warnings ?? []
  );
  const droppedCount = sum(Object.values(dropped));
  const evaluation: Evaluation = {
    complete: verdicts.jobs.every(({ failures }) => failures.length === 0),
    settled: [await exposition([...health, ...samples.filter(({ isAge }) => !isAge)])],
    ages: samples.filter(({ isAge }) => isAge),
    problems: [
      ...verdicts.jobs.flatMap(({ job, failures }) => failures.map((why) => `${job} was not fully judged: ${why}`)),
      // Those about a run were logged when it was indexed.
      ...new Set(warnings.flatMap(({ run, message }) => (run === undefined ? message : []))),
      ...verdicts.idleWatches.map((position) => `Watch ${position} selects no series.`),
      ...(droppedCount > 0 ? [`alerts.maxSeries keeps ${droppedCount} series out of /metrics.`] : []),
    ],
  };
  return { verdicts, evaluation };
}

function indexSizes(index: string, jobs: string[]): Sample[] {
  const folder = new IndexFolder(index);
  return jobs.flatMap((job): Sample[] => {
    const [files, labels] = [folder.filesIn(jobPaths(job).folder), { perf_job: job }];
    return [
      { gauge: 'perftrends_index_files', labels, value: files.length },
      { gauge: 'perftrends_index_bytes', labels, value: sum(files, (file) => folder.sizeOf(file)) },
    ];
  });
}

interface LinkRequest {
  setup: Setup;
  id: string;
  link: string;
  isBrowser: boolean;
}

export async function followSeriesLink({ setup, id, link, isBrowser }: LinkRequest): Promise<Page> {
  const known = LINKS.find((each) => each === link);
  const verdict = known && findSeries(id);
  if (!known || !verdict) {
    return { status: 404, text: 'No watched series has this link. Its names, or the watches, may have changed.' };
  }
  const change = verdict.regression ?? (await lastRegression(indexEngine(setup), verdict));
  const destination = destinationOf(known, verdict, change, setup.config.alerts);
  if (isBrowser && known === 'trend' && !('url' in destination)) {
    const page = change?.incident
      ? `/${encodeURIComponent(change.incident)}`
      : `?job=${encodeURIComponent(verdict.job)}`;
    return { url: `../../report${page}` };
  }
  return 'url' in destination ? destination : { text: `${describeVerdict(verdict, change)}\n\n${destination.why}` };
}

/** Most links are of series that are exported. The others are unpacked a job at a time, troubled jobs first. */
function findSeries(id: string): SeriesVerdict | undefined {
  const among = (series: SeriesVerdict[]) => series.find((each) => seriesId(each) === id);
  const unpacked = last?.verdicts.jobs.flatMap(({ series }) => series) ?? [];
  let found = among(unpacked.filter(({ regression }) => regression));
  const troubles = ({ verdicts }: JobSummary) => verdicts.breaches.length + (verdicts.findings?.found.length ?? 0);
  for (const summary of sort(summaries.values(), (each) => -troubles(each))) {
    found ??= among(summary.series());
  }
  // A job that cannot be read keeps its earlier series.
  return found ?? among(unpacked);
}
