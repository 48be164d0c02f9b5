import { NODE_GROUP, normalLabels, type Labels } from '../model/labels';
import { stableWords } from './mask';
import type { Name, NameKind } from './readName';
import { BY_ROLE } from './rule';
import { rewrite, type UserRule } from './userRules';

export type Role = 'control-plane' | 'nodes';

/** The labels that naming makes, as opposed to those that it passes on. They never hold a `*`. */
export const DERIVED_LABELS = ['component', 'container', NODE_GROUP];

/** One label of a row, after naming. */
export interface NamedLabel {
  label: string;
  kind?: NameKind;
  name: Name;
}

/** The canonical labels of a row, and the rules that made them. */
export function labelsOf(named: NamedLabel[], role: Role, userRules: UserRule[]): { labels: Labels; rules: string[] } {
  const rules = named.flatMap(({ name }) => name.rules);
  const derive = (label: string, value = ''): [string, string] => {
    const rewritten = rewrite(
      value,
      userRules.filter((rule) => rule.label === label)
    );
    rules.push(...rewritten.rules);
    return [label, stableWords(rewritten.text)];
  };
  const entries = named.flatMap(({ label, kind, name }): Array<[string, string]> =>
    kind === 'container'
      ? [derive('component', name.component), derive('container', name.container)]
      : [[label, name.canonical]]
  );
  const present = entries.filter(([, value]) => value !== '');
  // A producer's own node group knows better.
  if (!present.some(([label]) => label === NODE_GROUP)) {
    present.push(derive(NODE_GROUP, nodeGroupOf(named, role)));
  }
  return { labels: normalLabels(present), rules };
}

function nodeGroupOf(named: NamedLabel[], role: Role): string | undefined {
  // `instance` is often an exporter's address or pod, so any other label is asked first.
  const isInstance = ({ label }: NamedLabel) => Number(/instance/i.test(label));
  const [first] = named
    .filter(({ name }) => name.nodeGroup !== undefined)
    .sort(
      (a, b) =>
        isInstance(a) - isInstance(b) || Number(a.name.nodeGroup === BY_ROLE) - Number(b.name.nodeGroup === BY_ROLE)
    );
  return first && (first.name.nodeGroup || role);
}
