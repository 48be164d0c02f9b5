import type { Command } from 'commander';
import { parseCutoff } from '../model/retention';
import { readConfig, type ConfigFiles } from '../node/readConfig';
import { parsedBy, texts, withFormat, type FormatOptions } from './options';
import { print } from './print';

interface PruneOptions extends ConfigFiles, FormatOptions {
  job?: string[];
  before?: number;
  rawBefore?: number;
  dryRun?: boolean;
}

const cutoff = parsedBy(parseCutoff);

export function addPrune(program: Command): void {
  withFormat(program.command('prune <index>'))
    .description('drop old runs, or only their raw rows, from the index in a directory')
    .option('--job <job>', 'only this job, where * is a wildcard; repeatable', texts)
    .option('--raw-before <time>', 'drop the raw rows of runs that began earlier; charts keep their values', cutoff)
    .option('--before <time>', 'drop runs that began earlier: 2026-03-01, an ISO time or now-365d', cutoff)
    .option('--dry-run', 'say what would go, and change nothing')
    .option('--config <file>', 'YAML settings, for their aliases')
    .action(async (index: string, options: PruneOptions, command: Command) => {
      const { job: jobs, before, rawBefore, dryRun } = options;
      if (before === undefined && rawBefore === undefined) {
        command.error('error: give --before, --raw-before or both');
      }
      const { pruneIndex } = await import('../indexer/pruneIndex');
      const { warnings, ...removed } = await pruneIndex(
        index,
        { jobs, before, rawBefore, dryRun },
        await readConfig(options)
      );
      const notes = dryRun ? ['This was a dry run: nothing was removed.'] : [];
      const rows = [[removed.runs, removed.files, removed.bytes]];
      print({ json: removed, header: ['runs', 'files', 'bytes'], rows, notes, warnings }, options.format);
    });
}
