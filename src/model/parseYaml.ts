import { parse } from 'yaml';
import { messageOf, UserError } from './problems';

/** Undefined for no content. Integers too long for a number, such as build ids, become text with every digit. */
export function parseYaml(text: string): unknown {
  const revive = (_key: unknown, value: unknown) =>
    typeof value !== 'bigint' ? value : Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  try {
    // The parser takes a lone CR for text, so a file with those would be one comment.
    return parse(text.replace(/\r\n?/g, '\n'), revive, { intAsBigInt: true }) ?? undefined;
  } catch (error) {
    throw new UserError(`This is not valid YAML. ${messageOf(error).split(':\n')[0]}.`);
  }
}
