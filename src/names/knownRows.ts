import { labelsKey, type Labels } from '../model/labels';
import type { Table } from '../model/table';
import type { Namer } from './namer';

/** Larger tables are mostly names that never come again, which would only fill the memory. */
const MOST_ROWS = 5_000;

/** One set of canonical labels. */
export interface Named {
  labels: Labels;
  /** For the caller: the number of its series in each kind of column. */
  series: number[];
}

/** A step for each of a row's raw labels. */
interface Branch {
  next?: Map<string, Branch>;
  named?: Named;
}

/** Groups tables as the namer does. Most metrics have the same rows in every run, and those are named only once. */
export class KnownRows {
  private readonly byLabels = new Map<string, Named>();
  private readonly roots = new Map<string, Branch>();

  constructor(private readonly namer: Namer) {}

  group(table: Table): Array<{ named: Named; rows: number[] }> {
    const leaves = this.leavesOf(table);
    if (leaves?.every(({ named }) => named)) {
      const groups = new Map<Named, { named: Named; rows: number[] }>();
      for (let row = 0; row < leaves.length; row++) {
        const named = leaves[row].named!;
        if (!groups.get(named)?.rows.push(row)) {
          groups.set(named, { named, rows: [row] });
        }
      }
      return [...groups.values()];
    }
    return this.namer.group(table).map(({ labels, rows }) => {
      const key = labelsKey(labels);
      const named = this.byLabels.get(key) ?? { labels, series: [] };
      this.byLabels.set(key, named);
      if (leaves) {
        rows.forEach((row) => (leaves[row].named = named));
      }
      return { named, rows };
    });
  }

  private leavesOf({ labels, rowCount }: Table): Branch[] | undefined {
    const names = labels.map(({ name }) => name);
    if (rowCount > MOST_ROWS || !this.namer.isPlain(names)) {
      return undefined;
    }
    const leaves = new Array<Branch>(rowCount).fill(step(this.roots, JSON.stringify(names)));
    for (const { values } of labels) {
      for (let row = 0; row < rowCount; row++) {
        leaves[row] = step((leaves[row].next ??= new Map()), values[row]);
      }
    }
    return leaves;
  }
}

function step(branches: Map<string, Branch>, text: string): Branch {
  let branch = branches.get(text);
  if (!branch) {
    branches.set(text, (branch = { next: undefined, named: undefined }));
  }
  return branch;
}
