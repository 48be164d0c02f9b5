import { mask, stableWords, type Masked } from './mask';
import { BY_ROLE } from './rule';
import { namesNode, nodeStart, schemeOf } from './staticPods';
import { rewrite, type Rewrite, type UserRule } from './userRules';

/** What a label says that its values are. A container's name is `<pod>/<container>` or `<node>/<daemon>`. */
export type NameKind = 'node' | 'pod' | 'container' | 'unknown';

export interface Name {
  canonical: string;
  rules: string[];
  component?: string;
  container?: string;
  /** `BY_ROLE` where there is a node, but its name tells nothing. */
  nodeGroup?: string;
}

/** A name after the user's rules, and the `/container` or `:port` that follows it. */
export interface Rewritten extends Rewrite {
  rest: string;
}

const NODE_DAEMONS = ['kubelet', 'runtime', 'pods'];
/** What is left of an EC2 name that perf-dash has cut. */
const SAYS_NOTHING = /^(?:m?i|ip)?$/;

/** Where the pod's or node's own name ends. */
export function nameEnd(value: string): number {
  const slash = value.indexOf('/');
  if (slash >= 0) {
    return slash;
  }
  return /^(?:\[[^\]]*\]|[^:]+)(?=:\d+$)/.exec(value)?.[0].length ?? value.length;
}

export function rewriteName(value: string, kind: NameKind, rules: UserRule[]): Rewritten {
  const name = value.slice(0, nameEnd(value));
  const rest = value.slice(name.length);
  return { ...rewrite(name, rules, kind !== 'node' && !isNodeDaemon(name, rest)), rest };
}

/** Applies the built-in rules, and splits the name into its stable parts. */
export function readName(given: Rewritten, kind: NameKind): Name {
  const { text, rest, node } = given;
  const masked = given.final ? { canonical: text, rules: [] } : mask(text);
  const container = rest.startsWith('/') ? rest.slice(1) : undefined;
  const name = {
    canonical: masked.canonical + rest,
    rules: [...given.rules, ...masked.rules.map((rule) => rule.name)],
    container,
  };
  const groupFrom = (start: number) => (node ? stableWords(node.group) : groupOf(masked, start));

  if (kind === 'node') {
    return { ...name, nodeGroup: groupFrom(0) };
  }
  if (isNodeDaemon(text, rest)) {
    return { ...name, component: 'node', nodeGroup: groupFrom(0) };
  }
  if (kind === 'container' && container === undefined) {
    return { ...name, component: stableWords(masked.canonical) + rest };
  }
  const start = node?.start ?? (text === container ? 0 : nodeStart(masked, container ?? ''));
  if (start > 0) {
    return { ...name, component: stableWords(masked.canonical.slice(0, start)), nodeGroup: groupFrom(start) };
  }
  if (kind === 'unknown' && container === undefined && (node || namesNode(masked))) {
    return { ...name, nodeGroup: groupFrom(0) };
  }
  return { ...name, component: stableWords(masked.canonical), nodeGroup: node && groupFrom(0) };
}

/** Early files name a process twice, as in `kubelet/kubelet`. */
function isNodeDaemon(name: string, rest: string): boolean {
  return rest.startsWith('/') && NODE_DAEMONS.includes(rest.slice(1)) && name !== rest.slice(1);
}

function groupOf(masked: Masked, start: number): string {
  const node = masked.canonical.slice(start);
  const scheme = schemeOf(masked);
  if (scheme?.group !== undefined && node.search(scheme.start ?? /\*/) === 0) {
    return scheme.group;
  }
  const words = stableWords(node);
  return SAYS_NOTHING.test(words) ? BY_ROLE : words;
}
