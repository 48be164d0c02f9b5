import { LIMITS } from '../model/limits';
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
    const json = parse(text);
    if (!nestsDeeperThan(LIMITS.nesting, json)) {
      return json;
    }
  }
  throw new UserError(`The JSON nests deeper than the limit of ${LIMITS.nesting} levels.`);
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const isCutShort = /^\s*[[{]/.test(text) && !/[\]}]/.test(text.trimEnd().slice(-1));
    const fault = isCutShort ? 'The JSON is cut short or has text after its end' : 'The file is not valid JSON';
    throw new UserError(`${fault} (${messageOf(error).replace(/[\s\p{Cc}]+/gu, ' ')}).`);
  }
}

/** Allocates nothing, since it visits every value of every artifact. */
function nestsDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) {
    return false;
  }
  if (levels === 0) {
    return true;
  }
  if (Array.isArray(value)) {
    return value.some((element) => nestsDeeperThan(levels - 1, element));
  }
  for (const key in value) {
    const child = (value as JsonObject)[key];
    if (typeof child === 'object' && nestsDeeperThan(levels - 1, child)) {
      return true;
    }
  }
  return false;
}
