import { checkLimit, LIMITS } from '../model/limits';
import { messageOf, UserError } from '../model/problems';
import type { JsonObject } from './fields';

/** Spares the parser a file that does nothing but nest, which would cost far more memory than its size. */
const OPENS_TOO_DEEP = new RegExp(String.raw`^(?:\s*(?:\[|\{\s*"[^"]*"\s*:)){${LIMITS.nesting + 1}}`);

/** Throws if the text is nothing, or what a server sends in place of a file. */
export function refuseNonContent(text: string): void {
  if (!/\S/.test(text)) {
    throw new UserError('The file is empty.');
  }
  if (/^\s*<(!doctype html|html|head|body)\b/i.test(text)) {
    throw new UserError('The file is an HTML page, perhaps an error or a sign-in page saved in place of the data.');
  }
}

/** `JSON.parse` within the nesting limit, with a `UserError` that names the cause. */
export function parseJsonText(text: string): unknown {
  refuseNonContent(text);
  if (!OPENS_TOO_DEEP.test(text)) {
    // These are counted before parsing, which is what would use the memory up.
    checkMarks(text, ['{', '['], LIMITS.jsonContainers, 'objects and lists');
    checkMarks(text, [','], LIMITS.jsonValues, 'values');
    const json = parse(text);
    if (!nestsDeeperThan(LIMITS.nesting, json)) {
      return json;
    }
  }
  throw new UserError(`The JSON nests deeper than the limit of ${LIMITS.nesting} levels.`);
}

/** Refuses a text with too many of these marks. A mark inside a string counts too. */
function checkMarks(text: string, marks: string[], limit: number, things: string): void {
  let count = 0;
  for (const mark of text.length > 2 * limit ? marks : []) {
    for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) {
      checkLimit(++count, limit, 'The JSON has', things);
    }
  }
}

/** A string, so that what is in it is passed over, or what Python, C++ and .NET write for a number that is none. */
const STRING_OR_NON_NUMBER = /("[^"\\]*(?:\\.[^"\\]*)*"?)|[+-]?\b(?:nan|inf(?:inity)?)\b/gi;

function parse(text: string, isMended = false): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!isMended && /nan|inf/i.test(text)) {
      return parse(
        text.replace(STRING_OR_NON_NUMBER, (_, string?: string) => string ?? 'null'),
        true
      );
    }
    const isUnclosed = text.replace(/[^[{]+/g, '').length > text.replace(/[^\]}]+/g, '').length;
    const fault = isUnclosed ? 'The JSON is cut short' : 'The file is not valid JSON';
    throw new UserError(`${fault} (${messageOf(error).replace(/[\s\p{Cc}]+/gu, ' ')}).`);
  }
}

/** Plain loops, since it visits every value of every artifact. */
function nestsDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) {
    return false;
  }
  if (levels === 0) {
    return true;
  }
  return Array.isArray(value) ? someElementNests(levels - 1, value) : someFieldNests(levels - 1, value as JsonObject);
}

function someElementNests(levels: number, list: unknown[]): boolean {
  for (let index = 0; index < list.length; index++) {
    if (nestsDeeperThan(levels, list[index])) {
      return true;
    }
  }
  return false;
}

function someFieldNests(levels: number, object: JsonObject): boolean {
  let fields = 0;
  for (const key in object) {
    // Counted here to spare a second walk.
    checkLimit(++fields, LIMITS.jsonFields, 'An object has', 'fields');
    const child = object[key];
    if (typeof child === 'object' && nestsDeeperThan(levels, child)) {
      return true;
    }
  }
  return false;
}
