import { LIMITS } from '../model/limits';
import { literalPattern } from '../model/pattern';
import type { NamingRule } from '../model/settings';
import type { Churn } from './churn';
import { findFamilies, type Family } from './families';
import { DERIVED_LABELS } from './labelsOf';
import { joinStars, stableWords } from './mask';

export interface Proposal {
  /** Ready to paste into `namingRules`. */
  rule: NamingRule;
  /** The values that the rule would merge, and what they would become. */
  merges: Array<{ canonical: string; values: string[] }>;
}

/** The narrowest of these that fits an id's samples describes it. */
const ALPHABETS = ['[0-9]', '[0-9a-f]', '[0-9a-z]', '[0-9A-Za-z]', '[\\p{L}\\p{N}]'];

/** A rule for each scheme among the values, each as narrow as the values allow. */
export function proposeRules({ label, values }: Churn): Proposal[] {
  return findFamilies(values)
    .map((family) => propose(label, family))
    .filter(({ rule }) => rule.pattern.length <= LIMITS.patternLength);
}

function propose(label: string, { values, pieces }: Family): Proposal {
  const parts = pieces.map((texts) => (texts.length === 1 ? fixedPart(texts[0]) : idPart(texts)));
  const masked = joinStars(parts.map((part) => part.canonical).join(''));
  const words = stableWords(masked);
  const canonical = DERIVED_LABELS.includes(label) ? words : masked;
  const pattern = `^${parts.map((part) => part.pattern).join('')}$`;
  return {
    rule: { name: words ? `${label}-${words}` : label, label, pattern, replacement: canonical },
    merges: [{ canonical, values }],
  };
}

/** A `*` stands for what a built-in rule cut, which the user's rule will see first. */
function fixedPart(text: string) {
  return { canonical: text, pattern: text.split('*').map(literalPattern).join('.*') };
}

function idPart(texts: string[]) {
  const word = sharedWord(texts);
  const ids = texts.map((text) => text.slice(word.length));
  const alphabet = ALPHABETS.find((one) => new RegExp(`^${one}*$`, 'u').test(ids.join('')));
  const lengths = [...new Set(ids.map((id) => [...id].length))];
  // A counter will outgrow its samples, and RE2 counts no further than 1,000.
  const isFixed = lengths.length === 1 && lengths[0] <= 1000 && alphabet !== ALPHABETS[0];
  const count = isFixed ? `{${lengths[0]}}` : lengths.includes(0) ? '*' : '+';
  return { canonical: `${word}*`, pattern: `${word}${alphabet}${count}` };
}

/** The `host` of `host17` and `host2b`. One letter may be shared by chance. */
function sharedWord(texts: string[]): string {
  let word = /^[a-z]*/i.exec(texts[0])![0];
  for (const text of texts) {
    while (!text.startsWith(word)) {
      word = word.slice(0, -1);
    }
  }
  return word.length > 1 ? word : '';
}
