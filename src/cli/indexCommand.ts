import { Option, type Command } from 'commander';
import { availableParallelism } from 'node:os';
import { parseShard, type Shard } from '../indexer/chooseJobs';
import type { IndexSummary } from '../indexer/writeIndex';
import { UserError } from '../model/problems';
import { readConfig } from '../node/readConfig';
import { parsedBy, texts, withFormat, withSource, type FormatOptions, type SourceOptions } from './options';
import { print, type Printout } from './print';
import { progressLine } from './progressLine';
import { capYoungGeneration, compileLess } from './tuneV8';

/** Each thread holds an artifact and a heap of its own, and a pod sees every core of its node, whatever its limits. */
const USUAL_THREADS = 2;

/** What `index` and `serve` share. */
export interface IndexingOptions extends SourceOptions {
  job?: string[];
  shard?: Shard;
  onlyTagged?: boolean;
  threads: number;
  repo?: string;
  triage?: string;
}

const threadCount = parsedBy((text) => {
  if (!/^[1-9]\d?$/.test(text)) {
    throw new Error('Give a whole number from 1 to 99.');
  }
  return Number(text);
});

export function withIndexing(command: Command): Command {
  const threads = new Option('--threads <n>', 'work on up to N threads')
    .argParser(threadCount)
    .default(Math.min(USUAL_THREADS, availableParallelism()), String(USUAL_THREADS));
  return withSource(command)
    .option('--job <job>', 'only this job, where * is a wildcard; repeatable', texts)
    .option('--only-tagged', 'only the jobs that --prow-config tags for perf-dash')
    .option('--shard <i/n>', 'only part I of N parts of the jobs, counting from 0', parsedBy(parseShard))
    .addOption(threads)
    .option('--repo <dir>', "a local clone, whose commits are stored as incidents' candidates")
    .option('--triage <file>', "the YAML file of people's decisions, to publish with the index")
    .hook('preAction', () => {
      const { onlyTagged, prowConfig } = command.opts<IndexingOptions>();
      if (onlyTagged && !prowConfig) {
        command.error('error: --only-tagged needs --prow-config, a file or a folder');
      }
      compileLess();
    });
}

export function addIndex(program: Command): void {
  withFormat(withIndexing(program.command('index <source> <out>')))
    .description('write or refresh an index in the directory OUT')
    .option('--verify', 'also check every file of the index and look at finished runs again; repair what differs')
    .action(async (source: string, out: string, options: IndexingOptions & FormatOptions & { verify?: boolean }) => {
      const { indexWithFiles } = await import('../indexer/indexWithFiles');
      const progress = progressLine();
      const summary = await indexWithFiles(source, out, await readConfig(options), {
        ...options,
        jobs: options.job,
        onProgress({ job, ...state }) {
          capYoungGeneration();
          progress.show(`artifacts of ${job}`, state);
        },
      }).finally(progress.clear);
      print(printoutOf(summary, options), options.format);
      if (summary.failures.length > 0) {
        throw new UserError(summary.failures.map(({ job, message }) => `${job} was not updated: ${message}`).join(' '));
      }
    });
}

function printoutOf({ jobs, failures, warnings }: IndexSummary, { shard, onlyTagged }: IndexingOptions): Printout {
  const nothing = shard ? 'This shard has no jobs.' : `The source has no ${onlyTagged ? 'tagged ' : ''}jobs.`;
  const pruned = jobs.filter((job) => job.pruned > 0);
  return {
    json: { jobs, failures },
    header: ['job', 'runs', 'added', 'updated', 'artifacts read', 'segments rebuilt'],
    rows: jobs.map((each) => [each.job, each.runs, each.added, each.updated, each.artifactsRead, each.rebuilt]),
    notes: [
      ...(jobs.length + failures.length === 0 ? [nothing] : []),
      ...pruned.map(({ job, pruned: count }) => `Retention pruned ${count} of the runs of ${job}.`),
    ],
    warnings,
  };
}
