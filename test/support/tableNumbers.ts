import { formatLabels, normalLabels } from '../../src/model/labels';
import type { Table } from '../../src/model/table';

/** Each table's numbers, under keys such as `Verb=GET p99 ms lower`. Missing numbers are left out. */
export function tableNumbers(tables: Table[]): Array<Record<string, number>> {
  return tables.map(({ labels, columns }) =>
    Object.fromEntries(
      columns.flatMap(({ stat, unit, better, values, labels: shared }) =>
        [...values].flatMap((value, row) => {
          const own = labels.map(({ name, values }) => [name, values[row]] as const).filter(([, text]) => text !== '');
          const key = [formatLabels(normalLabels([...Object.entries(shared), ...own])), stat, unit, better];
          return Number.isNaN(value) ? [] : [[key.filter(Boolean).join(' '), value] as const];
        })
      )
    )
  );
}
