/** The flags that every command shares. Those of a kind of query are in `answers/options.ts`. */
import { InvalidArgumentError, Option, type Command } from 'commander';
import { parseTime } from '../model/parseTime';
import { messageOf } from '../model/problems';
import type { StorageOptions } from '../node/openStorage';
import type { ConfigFiles } from '../node/readConfig';
import { FORMATS, type Format } from './print';

/** Makes what `parse` throws a usage error. */
export function parsedBy<T>(parse: (text: string) => T): (text: string) => T {
  return (text) => {
    try {
      return parse(text);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  };
}

export function repeated<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parsedBy(parse)(text)];
}

export const texts = repeated(String);

export const startTime = parsedBy((text) => parseTime(text, 'start'));

export interface SourceOptions extends StorageOptions, ConfigFiles {}

export function withSource(command: Command): Command {
  return command
    .option('--endpoint <url>', 'another server for a bucket source')
    .option('--config <file>', 'YAML settings: aliases, naming rules, SLOs, excluded runs, alerts')
    .option('--prow-config <file>', 'a Prow config whose perfDash tags give aliases; repeatable', texts);
}

export interface FormatOptions {
  format: Format;
}

export function withFormat(command: Command): Command {
  return command.addOption(
    new Option('--format <format>', 'how to print the answer').choices(FORMATS).default('table')
  );
}
