import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { KINDS } from '../commands/kinds';
import { printable } from '../model/printable';
import { messageOf, UsageError, UserError } from '../model/problems';
import { addIndex } from './indexCommand';
import { addKind } from './kindCommand';
import { addNames } from './names';
import { addPrune } from './prune';
import { addRecord } from './record';
import { addServe } from './serve';
import { compileLess } from './tuneV8';

const OTHER_COMMANDS = [addRecord, addIndex, addPrune, addServe];

const FAILURE = 1;
const WRONG_USAGE = 2;

const SOURCE_HELP = `
SOURCE is a directory, gs://bucket/path, s3://bucket/path or an http(s):// address:
Prow's logs folder, a folder of reports, an index, or a running perf-dash.`;

export function createProgram(): Command {
  const program = new Command('perftrends')
    .description('Trends, regressions and alerts from Kubernetes performance results')
    .version(version)
    .addHelpText('afterAll', SOURCE_HELP)
    // The value of a mistyped flag may be a secret, such as a webhook's address.
    .configureOutput({ outputError: (text, write) => write(text.replace(/(unknown option '[^=']*)=.*'/s, "$1'")) })
    .exitOverride();
  Object.values(KINDS).forEach((kind) => (kind === KINDS.names ? addNames(program) : addKind(program, kind)));
  OTHER_COMMANDS.forEach((add) => add(program));
  // A check is over before optimised code could repay its compiling.
  return program.hook('preAction', (_, command) => void (command.name() === 'check' && compileLess()));
}

/** Gives the exit status. */
export async function runCommandLine(args: string[]): Promise<number> {
  try {
    await createProgram().parseAsync(args, { from: 'user' });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) {
      return error.exitCode === 0 ? 0 : WRONG_USAGE;
    }
    if (error instanceof UsageError) {
      console.error(`error: ${printable(error.message)}`);
      return WRONG_USAGE;
    }
    const hint = error instanceof UserError ? '' : ' (PERFTRENDS_DEBUG=1 shows where)';
    console.error(process.env.PERFTRENDS_DEBUG ? error : `perftrends: ${printable(messageOf(error))}${hint}`);
    return FAILURE;
  }
}
