/**
 * Canonical names. The user's rules and then a table of built-in ones replace each volatile part of a pod's or node's
 * name with `*`; what is left splits into component and node group. The answer depends on the rules and on one table.
 */
import { fingerprint } from '../model/fingerprint';
import { labelValue, NODE_GROUP } from '../model/labels';
import type { NamingRule } from '../model/settings';
import type { Table } from '../model/table';
import { groupRows, type RowGroup } from './groupRows';
import { labelsOf, type Role } from './labelsOf';
import { BUILT_IN_RULES } from './mask';
import { kindOf } from './readColumn';
import { readName, rewriteName, type NameKind } from './readName';
import { isControlPlane, KNOWN_COMPONENT } from './staticPods';
import { compileUserRules } from './userRules';

export type { RowGroup };

/** Raise it when the code, as opposed to the table of rules, starts to give any name other labels. */
const NAMING_VERSION = 1;

export interface Explanation {
  /** The name with each volatile part replaced by `*`. */
  canonical: string;
  /** The names of the rules that applied, joined by commas; empty when none did. */
  rule: string;
  component?: string;
  nodeGroup?: string;
}

export interface Namer {
  /** Changes whenever the rules do, so that anything derived from names can be cached under it. */
  fingerprint: string;
  /** The user's. */
  rules: NamingRule[];
  /** Takes the name of a pod, of a node, or `pod/container`. */
  explain(name: string): Explanation;
  /** Throws a `UserError` if that makes too many series. */
  group(table: Table): RowGroup[];
  /** Whether each of these labels is named by its own value alone, as those of pods and nodes are not. */
  isPlain(labelNames: string[]): boolean;
  /** The group that a static pod on this node gets. `role` counts only where the name tells nothing. */
  nodeGroupOf(nodeName: string, role?: Role): string;
}

export function createNamer(userRules: NamingRule[]): Namer {
  const rules = compileUserRules(userRules);
  const nameRules = rules.filter(({ label }) => !label);
  const read = (value: string, kind: NameKind) => readName(rewriteName(value, kind, nameRules), kind);

  return {
    fingerprint: fingerprint([
      NAMING_VERSION,
      KNOWN_COMPONENT.source,
      BUILT_IN_RULES.map(({ name, pattern, suffix, node, replica }) => [
        name,
        pattern.source,
        suffix?.source,
        replica,
        node && [node.start?.source, node.group],
      ]),
      userRules.map(({ name, pattern, replacement, label, nodeGroup }) => [
        name,
        pattern,
        replacement,
        label,
        nodeGroup,
      ]),
    ]),
    rules: userRules,
    explain(value) {
      const name = read(value.trim(), 'unknown');
      const role = isControlPlane(name.component ?? '') ? 'control-plane' : 'nodes';
      const { labels, rules: applied } = labelsOf([{ label: '', kind: 'container', name }], role, rules);
      return {
        canonical: name.canonical,
        rule: applied.join(', '),
        ...(labels.component && { component: labels.component }),
        ...(labels[NODE_GROUP] && { nodeGroup: labels[NODE_GROUP] }),
      };
    },
    group: (table) => groupRows(table, rules),
    isPlain: (names) =>
      names.every((name) => !kindOf(name) && !rules.some(({ label, nodeGroup }) => label === name && nodeGroup)),
    nodeGroupOf(nodeName, role = 'nodes') {
      const { labels } = labelsOf([{ label: 'node', name: read(nodeName, 'node') }], role, rules);
      return labelValue(labels, NODE_GROUP);
    },
  };
}
