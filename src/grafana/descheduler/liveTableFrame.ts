import { FieldType, type DataFrame } from '@grafana/data';
import { range } from 'd3-array';
import type { LiveColumn, LiveTable } from '../../descheduler/queries/table';
import type { NodeVerdict } from '../../descheduler/verdicts';
import { coloured } from '../frames/sheetFrame';
import { tableFrame, type FieldSpec } from '../frames/tableFrame';

export const VERDICT_COLOURS: Record<NodeVerdict, string> = { under: 'blue', appropriate: 'green', over: 'red' };

const STYLES: Record<LiveColumn['holds'], Partial<FieldSpec<number>>> = {
  name: { config: { custom: { minWidth: 230 } } },
  text: { config: { custom: { minWidth: 130 } } },
  verdict: { config: coloured(VERDICT_COLOURS) },
  value: { type: FieldType.number, config: { unit: 'none', decimals: 3 } },
  count: { type: FieldType.number, config: { unit: 'none' } },
};

/** Wide enough for its heading and no wider, so that all of a node's stages fit on one line. */
const widthFor = (title: string, least: number) => Math.max(least, 18 + 7.2 * title.length);

export function liveTableFrame({ columns }: LiveTable): DataFrame {
  return tableFrame(
    'Descheduler',
    range(columns[0].cells.length),
    columns.map(({ title, holds, cells }) => ({
      name: title,
      value: (row) => cells[row],
      width: holds === 'name' || holds === 'text' ? undefined : widthFor(title, holds === 'verdict' ? 100 : 60),
      ...STYLES[holds],
    }))
  );
}
