/** The verdicts of `serve`. They stay on the judge's thread, which hands out only their text. */
import { sum } from 'd3-array';
import { evaluate } from '../alerting/evaluate';
import { seriesId } from '../alerting/exportedLabels';
import { LINKS } from '../alerting/rules';
import { toSamples, type Sample } from '../alerting/samples';
import { describeVerdict, destinationOf, lastRegression } from '../alerting/seriesLinks';
import type { Verdicts } from '../alerting/verdicts';
import { chooseJobs, underAliases } from '../indexer/chooseJobs';
import { IndexFolder } from '../indexer/indexFolder';
import { jobPaths } from '../results/index/format';
import { exposition } from './exposition';
import type { Page } from './page';
import { indexEngine, type Setup } from './setup';

export interface Judgement {
  /** Every job was judged whole. */
  complete: boolean;
  /** The text of the samples that cannot change before the next evaluation. */
  settled: Uint8Array[];
  /** The samples that count seconds from a time. */
  ages: Array<Omit<Sample, 'value'> & { since: number }>;
  /** For the log. */
  problems: string[];
}

let last: Verdicts | undefined;

export async function judge({ setup, serveUrl }: { setup: Setup; serveUrl: string }): Promise<Judgement> {
  const engine = indexEngine(setup);
  const indexed = await engine.results.jobs({ warn() {} });
  const { jobs } = chooseJobs(underAliases(indexed, setup.config.aliases), setup, setup.index);
  const isPart = Boolean(setup.jobs ?? setup.shard ?? setup.tagged);
  const verdicts = (last = await evaluate(engine, { jobs: isPart ? jobs.map(({ name }) => name) : [], earlier: last }));
  const { samples, dropped } = toSamples(verdicts, setup.config.alerts.maxSeries, serveUrl);
  const health: Sample[] = [
    { gauge: 'perftrends_watched_series', value: sum(verdicts.jobs, ({ series }) => series.length) },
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
  const droppedCount = sum(Object.values(dropped));
  return {
    complete: verdicts.jobs.every(({ failures }) => failures.length === 0),
    settled: [
      await exposition([...health, ...samples.filter(({ value }) => typeof value === 'number')]),
      await exposition(indexSizes(setup.index, indexed)),
    ],
    ages: samples.flatMap(({ value, ...rest }) =>
      typeof value === 'function' ? { ...rest, since: Date.now() - value() * 1000 } : []
    ),
    problems: [
      ...verdicts.jobs.flatMap(({ job, failures }) => failures.map((why) => `${job} was not fully judged: ${why}`)),
      // Those about a run were logged when it was indexed.
      ...verdicts.warnings.flatMap(({ run, message }) => (run === undefined ? message : [])),
      ...verdicts.idleWatches.map((position) => `Watch ${position} selects no series.`),
      ...(droppedCount > 0 ? [`alerts.maxSeries keeps ${droppedCount} series out of /metrics.`] : []),
    ],
  };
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

export async function followSeriesLink({ setup, id, link }: { setup: Setup; id: string; link: string }): Promise<Page> {
  const known = LINKS.find((each) => each === link);
  const verdict = last?.jobs.flatMap(({ series }) => series).find((series) => seriesId(series) === id);
  if (!known || !verdict) {
    return { status: 404, text: 'No watched series has this link. Its names, or the watches, may have changed.' };
  }
  const change = verdict.regression ?? (await lastRegression(indexEngine(setup), verdict));
  const destination = destinationOf(known, verdict, change, setup.config.alerts);
  return 'url' in destination ? destination : { text: `${describeVerdict(verdict, change)}\n\n${destination.why}` };
}
