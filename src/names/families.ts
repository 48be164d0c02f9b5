/** Values that look made by one scheme: they have the same separators, and the same words but for their ids. */
export interface Family {
  values: string[];
  /** For each piece of the values, the texts seen there. Words are at even places and separators at odd ones. */
  pieces: string[][];
}

/** Fewer values do not show a scheme. */
const MIN_VALUES = 3;

export function findFamilies(values: string[]): Family[] {
  const split = [...new Set(values)].map((value) => value.split(/([^\p{L}\p{N}]+)/u));
  const bySeparators = partition(split, (pieces) => JSON.stringify(pieces.filter((_, at) => at % 2 === 1)));
  return bySeparators.flatMap(splitByWords).filter(looksGenerated);
}

/** Keeps `api-<id>` and `web-<id>` apart: a word that many values share is no id. */
function splitByWords(members: string[][]): Family[] {
  if (members.length < MIN_VALUES) {
    return [];
  }
  const pieces = members[0].map((_, at) => [...new Set(members.map((member) => member[at]))]);
  const varying = pieces.filter((texts) => texts.length > 1).sort((a, b) => a.length - b.length);
  const words = varying
    .slice(0, -1)
    .find((texts) => texts.length <= members.length / 2 && (texts.length < MIN_VALUES || texts.every(isWord)));
  if (!words) {
    return [{ values: members.map((member) => member.join('')), pieces }];
  }
  const at = pieces.indexOf(words);
  return partition(members, (member) => member[at]).flatMap(splitByWords);
}

/** Bare words, such as API verbs, are different things however seldom each one appears. */
function looksGenerated({ pieces }: Family): boolean {
  return pieces.some((texts, at) =>
    texts.length === 1 ? at % 2 === 0 && texts[0] !== '' : shareWithDigits(texts) > 0.5
  );
}

export function shareWithDigits(texts: string[]): number {
  return texts.filter((text) => /\d/.test(text)).length / texts.length;
}

function isWord(text: string): boolean {
  return /^(?:[a-z]|(?=.*[aeiouy])[a-z]+\d?|[a-z]{2,4})$/i.test(text);
}

function partition<Item>(items: Item[], keyOf: (item: Item) => string): Item[][] {
  const parts = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const part = parts.get(key) ?? [];
    part.push(item);
    parts.set(key, part);
  }
  return [...parts.values()];
}
