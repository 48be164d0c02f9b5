import type { Command } from 'commander';
import { UserError } from '../model/problems';
import type { IndexSummary } from '../indexer/writeIndex';
import { readConfig } from '../node/readConfig';
import { capYoungGeneration } from './capYoungGeneration';
import { texts, withFormat, withSource, type FormatOptions, type SourceOptions } from './options';
import { print, type Report } from './report';
import { progressLine } from './terminal';

interface IndexOptions extends SourceOptions, FormatOptions {
  job?: string[];
  verify?: boolean;
}

export function addIndex(program: Command): void {
  withFormat(withSource(program.command('index <source> <out>')))
    .description('write or refresh an index in the directory OUT')
    .option('--job <job>', 'only this job; repeatable', texts)
    .option('--verify', 'also check every file of the index and look at finished runs again; repair what differs')
    .action(async (source: string, out: string, options: IndexOptions) => {
      const { writeIndex } = await import('../indexer/writeIndex');
      const progress = progressLine();
      const summary = await writeIndex(source, out, await readConfig(options), {
        endpoint: options.endpoint,
        jobs: options.job,
        verify: options.verify,
        onProgress({ job, ...state }) {
          capYoungGeneration();
          progress.show(`artifacts of ${job}`, state);
        },
      }).finally(progress.clear);
      print(report(summary), options.format);
      if (summary.failures.length > 0) {
        throw new UserError(summary.failures.map(({ job, message }) => `${job} was not updated: ${message}`).join(' '));
      }
    });
}

function report({ jobs, failures, warnings }: IndexSummary): Report {
  return {
    json: { jobs, failures },
    header: ['job', 'runs', 'added', 'updated', 'artifacts read', 'segments rebuilt'],
    rows: jobs.map(({ job, runs, added, updated, artifactsRead, rebuilt }) => [
      job,
      runs,
      added,
      updated,
      artifactsRead,
      rebuilt,
    ]),
    notes: jobs.length + failures.length === 0 ? ['The source has no jobs.'] : [],
    warnings,
  };
}
