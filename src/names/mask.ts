import { BUILT_IN_RULES } from './builtInRules';
import type { Rule } from './rule';

/** Kubernetes allows no longer name. Longer text is left alone, which also bounds the work of every pattern. */
export const MAX_NAME_LENGTH = 253;

export interface Masked {
  canonical: string;
  rules: Rule[];
}

export interface SuffixRule {
  rule: Rule;
  /** Sticky, and ends where the name does. */
  suffix: RegExp;
}

const SUFFIX_RULES: SuffixRule[] = BUILT_IN_RULES.flatMap((rule) =>
  rule.suffix ? [{ rule, suffix: new RegExp(`(?:${rule.suffix.source})(?=/|$)`, 'y') }] : []
);
const OTHER_RULES = BUILT_IN_RULES.filter((rule) => !rule.suffix);
const WITH_INDICES = new Map(BUILT_IN_RULES.map((rule) => [rule, new RegExp(rule.pattern, 'dg')]));

/** Replaces each volatile part of a pod's or node's name with `*`, by the built-in rules. */
export function mask(name: string): Masked {
  if (name.length > MAX_NAME_LENGTH) {
    return { canonical: name, rules: [] };
  }
  const masked = withOwnerMasked(maskSuffix(name, name.length)) ??
    maskHostSuffix(name) ?? { canonical: name, rules: [] };
  for (const rule of OTHER_RULES) {
    if (rule.pattern.test(masked.canonical)) {
      masked.canonical = blank(masked.canonical, rule);
      masked.rules.push(rule);
    }
  }
  return { ...masked, canonical: joinStars(masked.canonical) };
}

/** Volatile parts side by side are one. Cutting a name short can also leave two dashes before one. */
export function joinStars(canonical: string): string {
  return canonical.replace(/[-*]{2,}/g, (run) =>
    run.includes('*') ? `${run.startsWith('-') ? '-' : ''}*${run.endsWith('-') ? '-' : ''}` : run
  );
}

/** The rules that may apply to a name with this stem, which ends in the name's last dash. */
export function suffixRulesFor(stem: string): SuffixRule[] {
  return SUFFIX_RULES.filter(({ rule }) => rule.pattern.test(stem));
}

/** Whether the rule's suffix is just what `text` holds from `start` to `end`. */
export function suffixFits({ suffix }: SuffixRule, text: string, start: number, end: number): boolean {
  suffix.lastIndex = start;
  return suffix.test(text) && suffix.lastIndex === end;
}

function maskSuffix(name: string, end: number): Masked | undefined {
  const host = name.slice(0, end);
  const stem = host.slice(0, host.lastIndexOf('-') + 1);
  const rule = SUFFIX_RULES.find((one) => suffixFits(one, host, stem.length, end) && one.rule.pattern.test(stem))?.rule;
  return rule && { canonical: `${blank(stem, rule)}*${name.slice(end)}`, rules: [rule] };
}

/** A pod may be generated from a node's name, as in `node-debugger-<node>-x7k2p`. */
function withOwnerMasked(pod: Masked | undefined): Masked | undefined {
  if (!pod || pod.rules[0].node) {
    return pod;
  }
  const owner = pod.canonical.slice(0, -'-*'.length);
  const node = maskSuffix(owner, owner.length);
  return node?.rules[0].node?.start?.test(joinStars(node.canonical))
    ? { canonical: `${node.canonical}-*`, rules: [...pod.rules, ...node.rules] }
    : pod;
}

function maskHostSuffix(name: string): Masked | undefined {
  const domain = name.search(/\.[a-z]/);
  return domain < 0 ? undefined : maskSuffix(name, domain);
}

function blank(text: string, rule: Rule): string {
  const matches = [...text.matchAll(WITH_INDICES.get(rule)!)];
  const spans = matches.flatMap((match) => match.indices!.slice(1)).filter((span) => span !== undefined);
  return spans.reduceRight((rest, [start, end]) => `${rest.slice(0, start)}*${rest.slice(end)}`, text);
}
