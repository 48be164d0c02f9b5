import type { NamedColumn } from './readColumn';
import { nameEnd, type Name } from './readName';
import { BY_ROLE } from './rule';
import { isControlPlane } from './staticPods';

/**
 * Marks with 1 the rows that are on the control plane: those of its components, and those of any node with a name that
 * tells nothing which runs one of them in this table.
 */
export function controlPlaneRows(columns: NamedColumn[], rowCount: number): Uint32Array {
  const marks = new Uint32Array(rowCount);
  const anonymous = columns.filter(({ names }) => names.some(({ nodeGroup }) => nodeGroup === BY_ROLE));
  if (anonymous.length === 0) {
    return marks;
  }
  const nodes = new Set<string>();
  for (const row of columns.flatMap(rowsOfControlPlaneComponents)) {
    marks[row] = 1;
    for (const { values, names, indices } of anonymous) {
      nodes.add(rawNode(values[row], names[indices[row]]));
    }
  }
  nodes.delete('');
  for (const column of anonymous) {
    markRowsOn(nodes, column, marks);
  }
  return marks;
}

function rowsOfControlPlaneComponents({ name, names, indices }: NamedColumn): number[] {
  const holdsContainers = name.toLowerCase() === 'container';
  const wanted = names.map(({ canonical, component = '' }) => isControlPlane(holdsContainers ? canonical : component));
  const rows = [];
  for (let row = 0; row < indices.length; row++) {
    if (wanted[indices[row]]) {
      rows.push(row);
    }
  }
  return rows;
}

/** Empty where the value does not single out a node, as when perf-dash has cut it to `kube-apiserver-i`. */
function rawNode(value: string, { nodeGroup, rules, component }: Name): string {
  if (nodeGroup !== BY_ROLE || rules.length === 0) {
    return '';
  }
  return value.slice(component && value.startsWith(`${component}-`) ? component.length + 1 : 0, nameEnd(value));
}

function markRowsOn(nodes: Set<string>, { values, names, indices }: NamedColumn, marks: Uint32Array): void {
  for (const length of new Set(Array.from(nodes, (node) => node.length))) {
    for (let row = 0; row < values.length; row++) {
      if (names[indices[row]].nodeGroup === BY_ROLE) {
        const value = values[row];
        const start = nameEnd(value) - length;
        if ((start === 0 || value[start - 1] === '-') && nodes.has(value.slice(start, start + length))) {
          marks[row] = 1;
        }
      }
    }
  }
}
