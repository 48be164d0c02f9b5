/** Access to parsed JSON of unknown shape. Keys match in either case, as they do for the Go programs that write them. */
export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The key as this object spells it. */
export function keyIn(object: unknown, key: string): string | undefined {
  if (!isObject(object)) {
    return undefined;
  }
  const wanted = key.toLowerCase();
  return Object.hasOwn(object, key) ? key : Object.keys(object).find((own) => own.toLowerCase() === wanted);
}

export function field(object: unknown, key: string): unknown {
  const own = keyIn(object, key);
  return own !== undefined && isObject(object) ? object[own] : undefined;
}

export function entriesOf(value: unknown): Array<[string, unknown]> {
  return isObject(value) ? Object.entries(value) : [];
}

/** Go writes an empty list as null. */
export function isList(value: unknown): value is unknown[] | null {
  return value === null || Array.isArray(value);
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The texts, numbers and booleans at any depth, their keys joined by dots. */
export function flatten(json: unknown): Record<string, string> {
  const leaves = (value: unknown, path: string[]): Array<[string, string]> =>
    typeof value === 'object' && value !== null
      ? Object.entries(value).flatMap(([key, inner]) => leaves(inner, [...path, key]))
      : value === null || value === undefined || path.length === 0
        ? []
        : [[path.join('.'), String(value)]];
  return Object.fromEntries(leaves(json, []));
}

/** Trimmed; empty for anything but text, a number or a boolean. */
export function textOf(value: unknown): string {
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value).trim() : '';
}

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** A finite number, bare or in quotes; NaN for anything else. */
export function numberOf(value: unknown): number {
  const number = typeof value === 'string' && DECIMAL.test(value.trim()) ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : NaN;
}

/** A piece of a file, short enough for a message. */
export function excerpt(value: unknown): string {
  const text = JSON.stringify(value) ?? 'nothing';
  return text.length > 80 ? `${text.slice(0, 80)}…` : text;
}
