/** A kind's columns as a table's fields. */
import { FieldType, MappingType, type DataFrame, type FieldConfig } from '@grafana/data';
import type { Column, Sheet } from '../../answers/kind';
import type { Warning } from '../../model/problems';
import { withNotices } from './notices';
import { quantityField, tableFrame, type FieldSpec } from './tableFrame';
import { trendLink, type LinkContext } from './trendLink';

const number = (unit: string, decimals: number | undefined, width: number) => ({
  type: FieldType.number,
  config: { unit, decimals },
  width,
});

const STYLES: Record<NonNullable<Column<unknown>['type']>, Partial<FieldSpec<unknown>>> = {
  time: { type: FieldType.time, config: { unit: 'time:YYYY-MM-DD HH:mm' }, width: 145 },
  duration: number('ms', undefined, 100),
  count: number('none', 0, 90),
  percent: number('percentunit', 1, 95),
  probability: number('none', 3, 70),
};

/** `whyEmpty` is said where there are no rows. */
export function sheetFrames<Row>(
  name: string,
  { rows, columns, caveat }: Sheet<Row>,
  panel: LinkContext,
  warnings: Warning[],
  whyEmpty?: string
): DataFrame[] {
  const fields = columns.filter(({ only }) => only !== 'terminal').map((column) => fieldOf(column, rows, panel));
  return withNotices(
    [tableFrame(name, rows, fields)],
    [...(caveat ? [{ message: caveat }] : []), ...warnings],
    whyEmpty
  );
}

function fieldOf<Row>(column: Column<Row>, rows: Row[], panel: LinkContext): FieldSpec<Row> {
  const { title, type, value, unit, link, chart, colours, width, minWidth, optional } = column;
  const style = unit ? quantityField(rows, (row) => Number(value(row) ?? NaN), unit) : type && STYLES[type];
  return {
    name: title,
    value,
    config: colours ? coloured(colours) : minWidth ? { custom: { minWidth, inspect: !chart } } : undefined,
    ...style,
    width: width ?? style?.width,
    links: chart ? [trendLink(panel, chart)] : link && [link],
    optional,
  };
}

/** Colours a cell's text by its value. */
export function coloured(colours: Record<string, string>): FieldConfig {
  const options = Object.fromEntries(Object.entries(colours).map(([text, color]) => [text, { color }]));
  return {
    mappings: [{ type: MappingType.ValueToText, options }],
    color: { mode: 'fixed', fixedColor: 'text' },
    custom: { cellOptions: { type: 'color-text' } },
  };
}
