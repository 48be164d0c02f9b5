import type { Matcher, RE2JS } from 're2js';
import { compilePattern } from '../model/pattern';
import type { NamingRule } from '../model/settings';
import { MAX_NAME_LENGTH } from './mask';
import { KNOWN_COMPONENT } from './staticPods';

export interface UserRule extends NamingRule {
  compiled: RE2JS;
}

/** A name after the user's rules. */
export interface Rewrite {
  text: string;
  rules: string[];
  /** The built-in rules have no turn. */
  final?: boolean;
  /** Where a rule found a node's name in `text`, and the group that it gave. */
  node?: { start: number; group: string };
}

export function compileUserRules(rules: NamingRule[]): UserRule[] {
  return rules.map((rule) => ({ ...rule, compiled: compilePattern(rule.pattern) }));
}

/**
 * Applies the rules in order, until one names a node group or matches without changing anything, which is how a user
 * keeps a name whole. Where the name may be a pod's, a node's name may be just its end.
 */
export function rewrite(name: string, rules: UserRule[], mayBePod = false): Rewrite {
  const result: Rewrite = { text: name, rules: [] };
  for (const rule of rules) {
    const step = rule.nodeGroup ? nameNode(result.text, rule, mayBePod) : replaceAll(result.text, rule);
    if (step) {
      Object.assign(result, step).rules.push(rule.name);
    }
    if (result.final) {
      break;
    }
  }
  return result;
}

type Step = Omit<Rewrite, 'rules'> | undefined;

function replaceAll(name: string, { compiled, replacement }: UserRule): Step {
  const matcher = compiled.matcher(name);
  let text = '';
  let end = -1;
  while (matcher.find()) {
    // An empty match is no part of a name.
    if (matcher.end() > matcher.start()) {
      text += name.slice(Math.max(end, 0), matcher.start()) + expand(replacement, matcher);
      end = matcher.end();
    }
  }
  text += name.slice(end);
  return end < 0 ? undefined : { text, final: text === name };
}

function nameNode(name: string, { compiled, replacement, nodeGroup = '' }: UserRule, mayBePod: boolean): Step {
  for (const start of mayBePod ? possibleNodeStarts(name) : [0]) {
    const matcher = compiled.matcher(name.slice(start));
    if (matcher.matches()) {
      const text = name.slice(0, start) + expand(replacement, matcher);
      return { text, final: true, node: { start, group: expand(nodeGroup, matcher) } };
    }
  }
  return undefined;
}

function possibleNodeStarts(name: string): number[] {
  const afterDashes = Array.from(name.slice(0, MAX_NAME_LENGTH).matchAll(/-/g), ({ index }) => index + 1);
  const known = KNOWN_COMPONENT.exec(name)?.[0].length ?? 0;
  return [0, ...afterDashes].filter((start) => start >= known);
}

/** Not the library's own, which throws on a `$` that names no group. */
function expand(template: string, matcher: Matcher): string {
  return template.replace(/\$(\d)/g, (written, digit: string) =>
    Number(digit) <= matcher.groupCount() ? (matcher.group(Number(digit)) ?? '') : written
  );
}
