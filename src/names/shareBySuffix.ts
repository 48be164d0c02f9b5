import { findSuffix, MAX_NAME_LENGTH, suffixFits, suffixRulesFor, type SuffixRule } from './mask';
import { nameEnd } from './readName';

/** The names that differ only in their suffix: `<stem><suffix><rest>`. */
interface Family {
  stem: string;
  /** Any domain, and any `/container` or `:port`. */
  rest: string;
  rules: SuffixRule[];
  /** The answer for each of `rules`, once a name has fitted it. */
  answers: number[];
}

/**
 * Speeds up a function of a name's built-in reading. Once a rule has masked a suffix, nothing else looks at it, so the
 * names of a family that fit the same rule read the same. In a sorted file the next name is mostly of the same family.
 */
export function shareBySuffix(answer: (value: string) => number): (value: string) => number {
  const families = new Map<string, Family>();
  let previous: Family = { stem: '', rest: '', rules: [], answers: [] };

  function familyOf(value: string): Family {
    const [start, end] = findSuffix(value.slice(0, nameEnd(value)));
    const stem = value.slice(0, start);
    const rest = value.slice(end);
    const key = `${start} ${stem}${rest}`;
    const family = families.get(key) ?? { stem, rest, rules: suffixRulesFor(stem), answers: [] };
    families.set(key, family);
    return family;
  }

  function shared(value: string, family: Family): number | undefined {
    const { stem, rest, rules, answers } = family;
    for (let i = 0; i < rules.length; i++) {
      if (suffixFits(rules[i], value, stem.length, value.length - rest.length)) {
        previous = family;
        return (answers[i] ??= answer(value));
      }
    }
    return undefined;
  }

  return (value) => {
    if (value.length > MAX_NAME_LENGTH) {
      return answer(value);
    }
    const looksAlike = value.startsWith(previous.stem) && value.endsWith(previous.rest);
    return (looksAlike ? shared(value, previous) : undefined) ?? shared(value, familyOf(value)) ?? answer(value);
  };
}
