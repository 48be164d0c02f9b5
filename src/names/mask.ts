import { DASHED_IPV4, re, type BuiltInRule } from './rule';
import { ANY_CLUSTER } from './rules/anyCluster';
import { INSTALLERS } from './rules/installers';
import { LARGE_CLOUDS } from './rules/largeClouds';
import { OTHER_PROVIDERS } from './rules/otherProviders';

/** Particular schemes come before general ones. */
export const BUILT_IN_RULES: BuiltInRule[] = [...LARGE_CLOUDS, ...INSTALLERS, ...OTHER_PROVIDERS, ...ANY_CLUSTER];

/** Kubernetes allows no longer name. Longer text is left alone, which also bounds the work of every pattern. */
export const MAX_NAME_LENGTH = 253;

export interface Masked {
  canonical: string;
  rules: BuiltInRule[];
}

export interface SuffixRule {
  rule: BuiltInRule;
  /** Sticky, and ends where the name does. */
  suffix: RegExp;
}

const SUFFIX_RULES: SuffixRule[] = BUILT_IN_RULES.flatMap((rule) =>
  rule.suffix ? [{ rule, suffix: new RegExp(`(?:${rule.suffix.source})(?=$|[/:]|\\.[a-z])`, 'y') }] : []
);
const OTHER_RULES = BUILT_IN_RULES.filter((rule) => !rule.suffix);
const EC2_ADDRESS = re`\bip-(${DASHED_IPV4})$`;
const WITH_INDICES = new Map(BUILT_IN_RULES.map((rule) => [rule, new RegExp(rule.pattern, 'dg')]));

/** Replaces each volatile part of a pod's or node's name with `*`, by the built-in rules. */
export function mask(name: string): Masked {
  if (name.length > MAX_NAME_LENGTH) {
    return { canonical: name, rules: [] };
  }
  const masked = withOwnerMasked(maskSuffix(name)) ?? { canonical: name, rules: [] };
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

/** Where a name's suffix starts and ends. A stem comes before it, and perhaps a DNS domain after. */
export function findSuffix(name: string): [start: number, end: number] {
  const host = /\.[a-z]+$/.test(name) ? name.slice(0, name.search(/\.[a-z]/)) : name;
  const address = EC2_ADDRESS.exec(host)?.[1];
  return [address ? host.length - address.length : host.lastIndexOf('-') + 1, host.length];
}

/** The rules that may apply to a name with this stem. */
export function suffixRulesFor(stem: string): SuffixRule[] {
  return SUFFIX_RULES.filter(({ rule }) => rule.pattern.test(stem));
}

/** Whether the rule's suffix is just what `text` holds from `start` to `end`. */
export function suffixFits({ suffix }: SuffixRule, text: string, start: number, end: number): boolean {
  suffix.lastIndex = start;
  return suffix.test(text) && suffix.lastIndex === end;
}

function maskSuffix(name: string): Masked | undefined {
  const [start, end] = findSuffix(name);
  const stem = name.slice(0, start);
  const rule = SUFFIX_RULES.find((one) => suffixFits(one, name, start, end) && one.rule.pattern.test(stem))?.rule;
  return rule && { canonical: `${blank(stem, rule)}*${name.slice(end)}`, rules: [rule] };
}

/** A pod may be generated from a node's name, as in `node-debugger-<node>-x7k2p`. */
function withOwnerMasked(pod: Masked | undefined): Masked | undefined {
  if (!pod?.canonical.endsWith('-*') || pod.rules[0].node) {
    return pod;
  }
  const node = maskSuffix(pod.canonical.slice(0, -'-*'.length));
  return node?.rules[0].node?.start?.test(joinStars(node.canonical))
    ? { canonical: `${node.canonical}-*`, rules: [...pod.rules, ...node.rules] }
    : pod;
}

function blank(text: string, rule: BuiltInRule): string {
  const pattern = WITH_INDICES.get(rule)!;
  let blanked = '';
  let kept = 0;
  // Not `matchAll`, which copies the expression on each call.
  for (let match = pattern.exec(text); match; match = match[0] ? pattern.exec(text) : null) {
    for (const [start, end] of match.indices!.slice(1).filter((span) => span !== undefined)) {
      blanked += `${text.slice(kept, start)}*`;
      kept = end;
    }
  }
  pattern.lastIndex = 0;
  return blanked + text.slice(kept);
}

/** A canonical name without its `*` and the separators that those leave dangling: `ci-*-worker-*` is `ci-worker`. */
export function stableWords(canonical: string): string {
  return canonical.replace(/[-._*]+/g, (gap: string, at: number) => {
    if (at === 0 || at + gap.length === canonical.length) {
      return '';
    }
    return gap.includes('*') ? (gap.endsWith('.') ? '.' : '-') : gap;
  });
}
