/** "Save & test": reads the source as a panel would, and says what it found or why it could not. */
import type { TestDataSourceResponse } from '@grafana/data';
import { sort } from 'd3-array';
import { messageOf, UserError, type Warning } from '../../model/problems';
import type { Run } from '../../model/run';
import type { Alias } from '../../model/settings';
import { suggest } from '../../model/suggest';
import { EVERY_RUN, type ReadContext } from '../../results/results';
import type { Engine } from '../../series/engine';
import { jobNames, resolveJobs, type Job } from '../../series/jobs';
import { runsOf } from '../../series/selectRuns';
import { abortable } from '../../storage/download';
import { isBucket, type SavedOptions } from '../options';

/** Longer lets a slower source pass, and keeps the user waiting on a hung one. */
const PATIENCE_MS = 20_000;
/** More of either is surer to find results in a mixed bucket, and takes longer. */
const EXAMINED = { jobs: 8, runs: 5 };
/** Of a bucket's thousands of jobs, those named like this are looked at first. */
const LIKELY_JOB = /perf|scal|bench|load|density/i;

const SETTING_TITLES: Record<string, string> = {
  namingRules: 'naming rules',
  excludedRuns: 'excluded runs',
  slos: 'SLOs',
};

export async function testSource(open: () => Promise<Engine>, saved: SavedOptions): Promise<TestDataSourceResponse> {
  const deadline = new AbortController();
  const { signal } = deadline;
  const late = new UserError(`The server did not answer within ${PATIENCE_MS / 1000} s.`);
  const timer = setTimeout(() => deadline.abort(late), PATIENCE_MS);
  try {
    const { status, message, faults } = await examineSource(await abortable(open(), signal), signal);
    const all = [...faults, ...unfinishedEdits(saved)];
    return { status: all.length > 0 ? 'error' : status, message: [...all, message].join(' ') };
  } catch (error) {
    return { status: 'error', message: faultOfUrl(saved) ?? messageOf(error) };
  } finally {
    clearTimeout(timer);
  }
}

/** Grafana's proxy fails on these with a status that points elsewhere, such as that of a failed sign-in. */
function faultOfUrl({ source = 'gcs', address }: SavedOptions): string | undefined {
  if (isBucket(source) || typeof address !== 'string') {
    return undefined;
  }
  if (address !== address.trim()) {
    return 'The URL has a space before or after it. Remove that.';
  }
  if (/^(file:|[/.~]|\w:\\)/i.test(address)) {
    return `${address} is a path, and Grafana reads results only over HTTP. Serve the folder with "perftrends serve" or a web server, and enter that URL.`;
  }
  if (/^(gs|s3):/i.test(address)) {
    return `${address} is a bucket. Choose its storage under Source, and enter it under Bucket.`;
  }
  return /^https?:\/\//i.test(address)
    ? undefined
    : `The URL must start with http:// or https://, as in https://${address.replace(/^\w*:\/+/, '') || 'example.org'}.`;
}

function unfinishedEdits({ drafts, pasted }: SavedOptions): string[] {
  return [
    ...Object.keys(drafts ?? {}).map(
      (key) => `The changes to ${SETTING_TITLES[key] ?? key} are not valid, and not in force.`
    ),
    ...Object.keys(pasted ?? {}).map((box) => `The text in "${box}" was never added: press the button under it.`),
  ];
}

async function examineSource(engine: Engine, signal: AbortSignal) {
  const { results, settings } = engine;
  const context = { signal, warn: () => undefined };
  const names = await jobNames(engine, context);
  if (names.length === 0) {
    const message = `${results.address} can be read, but holds no jobs. Point at the folder that holds them, such as logs.`;
    return { status: 'error', message, faults: [] };
  }
  const inSource = await results.jobs(context);
  const isAlias = (job: string) => settings.aliases.some(({ name }) => name === job);
  const likeliest = sort(names, (job) => (isAlias(job) ? 0 : LIKELY_JOB.test(job) ? 1 : 2)).slice(0, EXAMINED.jobs);
  const findings = await Promise.all(
    (await resolveJobs(engine, likeliest, context)).map((job) =>
      examineJob(engine, job, signal).catch((error): Finding => ({
        read: false,
        text: `${job.name}: ${messageOf(error)}`,
        runs: [],
        warnings: [],
      }))
    )
  );
  const { examineReaders } = await import(/* webpackChunkName: "sources" */ './examineReaders');
  const { faults, doubts } = await examineReaders(engine, findings);
  const unexamined = names.length - likeliest.length;
  const anyRead = findings.some(({ read }) => read);
  const sentences = [
    !anyRead && 'No results could be read.',
    ...doubts,
    `Found ${count(names.length, 'job')} in ${results.rollups ? 'the index at ' : ''}${results.address}.`,
    ...findings.map(({ text }) => text),
    unexamined > 0 && `${unexamined} more ${unexamined === 1 ? 'was' : 'were'} not looked at: aliases come first.`,
  ];
  return {
    status: anyRead ? (doubts.length > 0 ? 'warning' : 'success') : unexamined > 0 ? 'warning' : 'error',
    message: sentences.filter(Boolean).join(' '),
    faults: [...faults, ...settings.aliases.flatMap((alias) => faultsOfAlias(alias, inSource))],
  };
}

function faultsOfAlias({ name, jobs }: Alias, inSource: string[]): string[] {
  if (name.trim() === '' || jobs.length === 0) {
    return [jobs.length === 0 ? `The alias "${name}" has no jobs.` : `The alias for ${jobs.join(', ')} has no name.`];
  }
  // A running perf-dash knows a job by its alias alone.
  const missing = inSource.includes(name) ? [] : jobs.filter((job) => !inSource.includes(job));
  return missing.map(
    (job) => `The alias "${name}" names "${job}", but there is no such job. ${suggest(job, inSource)}`
  );
}

interface Finding {
  read: boolean;
  text: string;
  runs: Run[];
  warnings: Warning[];
}

/** Counts a job's runs, and reads one metric of the newest that has any. */
async function examineJob(engine: Engine, job: Job, signal: AbortSignal): Promise<Finding> {
  const warnings: Warning[] = [];
  const context: ReadContext = { signal, warn: (warning) => warnings.push(warning) };
  const { results } = engine;
  const runs = await runsOf(
    engine,
    job,
    { ...EVERY_RUN, limit: results.countRuns ? EXAMINED.runs : Infinity },
    context
  );
  const newest = runs.at(-1);
  if (!newest) {
    return { read: false, text: `${job.name}: ${warnings[0]?.message ?? 'no runs.'}`, runs, warnings };
  }
  const counts = await Promise.all(job.sources.map((source) => results.countRuns?.(source, context)));
  const total = results.countRuns ? counts.reduce((sum: number, each = 0) => sum + each, 0) : runs.length;
  const started = new Date(newest.start).toISOString().slice(0, 16).replace('T', ' ');
  const found = `${job.name}: ${count(total, 'run')}, the newest from ${started} UTC`;
  for (const run of runs.slice(-EXAMINED.runs).reverse()) {
    for (const metric of run.metrics) {
      if ((await results.tables(run, metric, context)).length > 0) {
        return {
          read: true,
          text: `${found}; read ${metric}, one of ${count(run.metrics.length, 'metric')}.`,
          runs,
          warnings,
        };
      }
    }
  }
  const cause =
    warnings[0]?.message ?? `no results in a known format in the last ${Math.min(runs.length, EXAMINED.runs)}.`;
  return { read: false, text: `${found}; ${cause}`, runs, warnings };
}

function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}
