/** PromQL's arithmetic, on values that have been fetched. */
import { bisectRight } from 'd3-array';

/** For each node, a value at each time of a grid; NaN where it has none. */
export type NodeValues = Map<string, Float64Array>;

/** The node of a series that has no `instance`, such as a mean. It pairs with every other. */
const CLUSTER = '';

/** Applies `formula` wherever all operands have a value. The first operand gives the nodes. */
export function pointwise([first, ...others]: NodeValues[], formula: (...values: number[]) => number): NodeValues {
  return mapNodes(first, (own, node) => {
    const rows = [own, ...others.map((other) => other.get(node) ?? other.get(CLUSTER) ?? own.map(() => NaN))];
    const result = new Float64Array(own.length);
    // Plain loops and one list of arguments, since a what-if on a large cluster comes here millions of times.
    const values = rows.map(() => NaN);
    for (let step = 0; step < result.length; step++) {
      let sum = 0;
      for (let index = 0; index < rows.length; index++) {
        sum += values[index] = rows[index][step];
      }
      result[step] = Number.isNaN(sum) ? NaN : formula(...values);
    }
    return result;
  });
}

/** At each step, the mean of the nodes that have a value in `among` too. */
export function meanOf(values: NodeValues, among: NodeValues): NodeValues {
  const rows = [...pointwise([values, among], (value) => value).values()];
  const means = rows[0]?.map((_, step) => {
    const present = rows.map((row) => row[step]).filter((value) => !Number.isNaN(value));
    return present.reduce((sum, value) => sum + value, 0) / present.length;
  });
  return new Map(means && [[CLUSTER, means]]);
}

/** The quantile of each value and those of so many steps before it, interpolated as Prometheus does. */
export function slidingQuantile(values: NodeValues, quantile: number, stepsBefore: number): NodeValues {
  return mapNodes(values, (row) => {
    const sorted: number[] = [];
    return row.map((entering, step) => {
      const leaving = row[step - stepsBefore - 1] ?? NaN;
      if (!Number.isNaN(leaving)) {
        sorted.splice(sorted.indexOf(leaving), 1);
      }
      if (!Number.isNaN(entering)) {
        sorted.splice(bisectRight(sorted, entering), 0, entering);
      }
      const rank = quantile * (sorted.length - 1);
      const weight = rank % 1;
      return sorted.length === 0 ? NaN : sorted[Math.floor(rank)] * (1 - weight) + sorted[Math.ceil(rank)] * weight;
    });
  });
}

/** PromQL's `or`. Where `fallback` covers only a part of the grid, `within` says where. */
export function filledFrom(
  values: NodeValues,
  fallback: NodeValues,
  within?: { offset: number; length: number }
): NodeValues {
  const filled = new Map(values);
  for (const [node, row] of fallback) {
    const own = values.get(node) ?? new Float64Array(within?.length ?? row.length).fill(NaN);
    filled.set(
      node,
      own.map((value, step) => (Number.isNaN(value) ? (row[step - (within?.offset ?? 0)] ?? NaN) : value))
    );
  }
  return filled;
}

export function sliced(values: NodeValues, start: number, end: number): NodeValues {
  return mapNodes(values, (row) => row.subarray(start, end));
}

export function hasStep(values: NodeValues, step: number): boolean {
  return [...values.values()].some((row) => !Number.isNaN(row[step]));
}

/** Drops a node that is left with no value, as Prometheus gives no empty series. */
function mapNodes(values: NodeValues, change: (row: Float64Array, node: string) => Float64Array): NodeValues {
  const changed = [...values].map(([node, row]) => [node, change(row, node)] as const);
  return new Map(changed.filter(([, row]) => !row.every(Number.isNaN)));
}
