/** A kind of query as a command: its options become flags, and its reply is printed. */
import { InvalidArgumentError, Option, type Command } from 'commander';
import * as z from 'zod';
import type { Kind } from '../answers/kind';
import { printable } from '../model/printable';
import { ask, openerFor } from '../node/ask';
import { readConfig } from '../node/readConfig';
import { toMarkdown } from '../report/markdown';
import { noResults } from '../results/results';
import { createEngine } from '../series/engine';
import { StorageError } from '../storage/storage';
import { withFormat, withSource, type FormatOptions, type SourceOptions } from './options';
import { print, toPrintout } from './print';
import { progressLine } from './progressLine';

/** Flags and operands, by their names. */
export type Given = SourceOptions & FormatOptions & Record<string, unknown>;

export function addKind(program: Command, kind: Kind): Command {
  const command = program.command(kind.usage).description(kind.description);
  if (kind.sourceHelp) {
    command.requiredOption(`--${kind.source} <source>`, kind.sourceHelp);
  }
  for (const [key, schema] of Object.entries(kind.options as Record<string, z.ZodType>)) {
    if (schema.meta()) {
      const flag = toFlag(key, schema);
      command.addOption(flag);
      if (schema.meta()?.off) {
        command.option(`--no-${flag.name()}`, String(schema.meta()?.off));
      }
    }
  }
  return withFormat(withSource(command)).action(() => {
    const operands = command.registeredArguments.map((operand, index) => [
      operand.name(),
      command.processedArgs[index],
    ]);
    return answer(kind, { ...command.opts(), ...Object.fromEntries(operands) });
  });
}

function toFlag(key: string, schema: z.ZodType): Option {
  const { value, help } = schema.meta() as Record<'value' | 'help', string>;
  const repeats = value.includes('...');
  const name = key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  const option = new Option(`--${name} ${value.replace('...', '')}`.trim(), repeats ? `${help}; repeatable` : help);
  const inner = schema instanceof z.ZodOptional ? schema.unwrap() : schema;
  option.makeOptionMandatory(inner === schema);
  if (inner instanceof z.ZodEnum || value === '') {
    return inner instanceof z.ZodEnum ? option.choices(inner.options.map(String)) : option;
  }
  return option.argParser((text, earlier: string[] | string = []) => {
    const { error } = schema.safeParse(text);
    if (error) {
      throw new InvalidArgumentError(`${error.issues[0].message}.`);
    }
    return repeats ? [...earlier, text] : text;
  });
}

export async function answer(kind: Kind, given: Given): Promise<void> {
  const { source = 'source' } = kind;
  const config = await readConfig(given);
  const open = openerFor(config, given);
  const address = String(given[source]);
  const engine = await open(address).catch((error: unknown) => {
    if (kind.mayLackSource && error instanceof StorageError && error.fault === 'missing') {
      return createEngine({ ...noResults(address), jobs: () => Promise.reject(error) }, config);
    }
    throw error;
  });
  const options = Object.fromEntries(Object.entries(given).filter(([key]) => key !== source && key in kind.options));
  const progress = progressLine();
  const outcome = await ask(kind, options, engine, open, {
    onProgress: (state) => progress.show('read', state),
  }).finally(progress.clear);
  if (given.format === 'markdown' && outcome.report) {
    process.stdout.write(toMarkdown(outcome.report));
  } else {
    print(toPrintout(outcome, given.format), given.format);
  }
  if (outcome.failure) {
    console.error(`perftrends: ${printable(outcome.failure)}`);
  }
  process.exitCode = outcome.exitStatus;
}
