import type { Command } from 'commander';
import { buffer } from 'node:stream/consumers';
import { namesKind } from '../answers/names';
import { decodeText } from '../formats/decode';
import { UsageError } from '../model/problems';
import { createNamer } from '../names/namer';
import { readConfig } from '../node/readConfig';
import { addKind, answer, type Given } from './kindCommand';
import { print } from './print';

/** Without `--in` it needs no source, unlike every other kind. */
export function addNames(program: Command): void {
  const command = addKind(program, namesKind);
  command.options.forEach((option) => option.makeOptionMandatory(false));
  command
    .option('--in <source>', "show the raw names behind a metric's series instead, and propose rules")
    .action(async (typed: string[], given: Given) => {
      if (given.in === undefined) {
        return explain(typed.length > 0 ? typed : await readLines(), given);
      }
      if (!given.job || !given.metric) {
        throw new UsageError('--in needs --job and --metric');
      }
      return answer(namesKind, given);
    });
}

async function readLines(): Promise<string[]> {
  if (process.stdin.isTTY) {
    throw new UsageError('give names as arguments, or a name a line on standard input');
  }
  const lines = decodeText(await buffer(process.stdin)).split(/[\r\n]+/);
  return lines.map((line) => line.trim()).filter(Boolean);
}

async function explain(typed: string[], given: Given): Promise<void> {
  const namer = createNamer((await readConfig(given)).namingRules);
  const names = typed.map((name) => ({ name, ...namer.explain(name) }));
  const rows = names.map(({ name, canonical, component = '', nodeGroup = '', rule }) => [
    name,
    canonical,
    component,
    nodeGroup,
    rule,
  ]);
  print({ json: { names }, header: ['name', 'canonical', 'component', 'node group', 'rule'], rows }, given.format);
}
