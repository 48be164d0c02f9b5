import type { Command } from 'commander';
import { keyValues } from '../answers/options';
import type { Labels } from '../model/labels';
import { validate } from '../model/validate';
import { readConfig } from '../node/readConfig';
import { repeated, startTime, withFormat, type FormatOptions } from './options';
import { print } from './print';

interface RecordFlags extends FormatOptions {
  to: string;
  job: string;
  run?: string;
  commit?: string;
  time?: number;
  meta?: Labels[];
  config?: string;
}

const pairs = repeated((text) => validate(keyValues, text, 'The fact'));

export function addRecord(program: Command): void {
  withFormat(program.command('record <files...>'))
    .description('add one run to a tree of results, from its files or their folder')
    .requiredOption('--to <tree>', 'the directory of the tree; made if need be')
    .requiredOption('--job <job>', 'the job that this is a run of')
    .option('--run <id>', "the run's id (default: the CI's, else the time)")
    .option('--commit <commit>', "what was tested (default: as the files say, else the CI's, else git's HEAD)")
    .option('--time <time>', 'when it ran (default: as the files say, else now)', startTime)
    .option('--meta <key=value>', 'a fact about the run, to filter or split by; repeatable', pairs)
    .option('--config <file>', 'YAML settings, for their readers')
    .action(async (paths: string[], flags: RecordFlags) => {
      const { record } = await import('../node/record/record');
      const { readers } = await readConfig(flags);
      const meta = Object.assign({}, ...(flags.meta ?? []));
      const { job, run, folder, warnings } = await record(paths, { ...flags, meta, readers });
      const report = { json: { job, run, folder }, header: ['job', 'run', 'folder'], rows: [[job, run, folder]] };
      print({ ...report, warnings }, flags.format);
    });
}
