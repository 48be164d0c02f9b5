/**
 * kube-burner's `incrementalLoad` measures each step of a growing load. Measurements know their step only by an id
 * that is new in each run, and the job summary, which is another file, tells how many iterations that step had.
 */
import { labelValue, type Labels } from '../../model/labels';
import type { Table } from '../../model/table';

export const STEP_ID = 'incrementalLoadUUID';

/** Puts each step's iterations in the place of its id. Without a summary, steps are numbered as they come. */
export function withStepsNamed(table: Table, iterations: Labels = {}): Table {
  const ids = table.labels.find(({ name }) => name === STEP_ID);
  if (!ids) {
    return table;
  }
  const order = [...new Set(ids.values.filter(Boolean))];
  const values = ids.values.map((id) => id && (labelValue(iterations, id) || `step ${order.indexOf(id) + 1}`));
  return {
    ...table,
    labels: table.labels.map((column) => (column === ids ? { name: 'jobIterations', values } : column)),
  };
}
