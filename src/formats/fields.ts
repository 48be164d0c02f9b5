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
  if (Object.hasOwn(object, key)) {
    return key;
  }
  for (const own in object) {
    if (own.length === key.length && own.toLowerCase() === key.toLowerCase()) {
      return own;
    }
  }
  return undefined;
}

export function field(object: unknown, key: string): unknown {
  const own = keyIn(object, key);
  return own !== undefined && isObject(object) ? object[own] : undefined;
}

export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function entriesOf(value: unknown): Array<[string, unknown]> {
  return Object.entries(objectOf(value));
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

/** Trimmed and with plain spaces; empty for anything but text, a number or a boolean. */
export function textOf(value: unknown): string {
  if (typeof value === 'string') {
    return tidied(value);
  }
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : '';
}

const BEYOND_ASCII = /[^\0-~]/;

/** Text that looks the same is the same, though it was pasted with a no-break space or an accent set apart. */
function tidied(text: string): string {
  const plain = BEYOND_ASCII.test(text)
    ? text
        .replace(/\p{Zs}/gu, ' ')
        .replace(/[\u200b\u2060\ufeff]/g, '')
        .normalize()
    : text;
  return plain.trim();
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
