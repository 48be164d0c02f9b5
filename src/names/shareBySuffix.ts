import { MAX_NAME_LENGTH, suffixFits, suffixRulesFor, type SuffixRule } from './mask';

/** The names that differ only in their suffix: `<stem><suffix><rest>`. */
interface Family {
  stem: string;
  /** `/container`, or nothing. */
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
  let family: Family = { stem: '', rest: '', rules: [], answers: [] };

  function familyOf(value: string): Family {
    const slash = value.indexOf('/');
    const end = slash < 0 ? value.length : slash;
    const stem = value.slice(0, value.lastIndexOf('-', end) + 1);
    const rest = value.slice(end);
    const found = families.get(stem + rest) ?? { stem, rest, rules: suffixRulesFor(stem), answers: [] };
    families.set(stem + rest, found);
    return found;
  }

  function shared(value: string): number | undefined {
    const { stem, rest, rules, answers } = family;
    for (let i = 0; i < rules.length; i++) {
      if (suffixFits(rules[i], value, stem.length, value.length - rest.length)) {
        return (answers[i] ??= answer(value));
      }
    }
    return undefined;
  }

  return (value) => {
    if (value.length > MAX_NAME_LENGTH) {
      return answer(value);
    }
    const asBefore = value.startsWith(family.stem) && value.endsWith(family.rest) ? shared(value) : undefined;
    if (asBefore !== undefined) {
      return asBefore;
    }
    family = familyOf(value);
    return shared(value) ?? answer(value);
  };
}
