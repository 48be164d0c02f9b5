import type { Option } from 'commander';
import { groups } from 'd3-array';
import { createProgram } from '../../src/cli/program';
import { code, sentence, table } from './table';

/** A flag that so many commands have is listed once, without them. */
const SHARED_BY = 6;

function meaningOf({ description, argChoices, defaultValue, defaultValueDescription }: Option): string {
  const choices = argChoices ? ` One of ${argChoices.map(code).join(', ')}.` : '';
  const usual = defaultValue === undefined ? '' : ` The default is ${code(defaultValueDescription ?? defaultValue)}.`;
  return sentence(description.replace('; repeatable', '')) + choices + usual;
}

const nameOf = ({ flags, description }: Option) => code(description.endsWith('repeatable') ? `${flags}…` : flags);

export function flagsReference(): string {
  const uses = createProgram().commands.flatMap((command) => command.options.map((option) => ({ command, option })));
  const flags = groups(uses, ({ option }) => option.flags + option.description).map(([, same]) => ({
    option: same[0].option,
    commands: same.map(({ command }) => command.name()),
  }));
  const shared = flags.filter(({ commands }) => commands.length >= SHARED_BY);
  const others = flags.filter((flag) => !shared.includes(flag));
  return `## Flags

A flag that ends in … can be repeated. Most commands that read a source take these:

${table(
  ['Flag', 'Meaning'],
  shared.map(({ option }) => [nameOf(option), meaningOf(option)])
)}

The rest belong to a few commands.

${table(
  ['Commands', 'Flag', 'Meaning'],
  others.map(({ option, commands }) => [commands.join(', '), nameOf(option), meaningOf(option)])
)}`;
}
