/** A kind's columns as a table's fields. */
import { FieldType, MappingType, type DataFrame, type FieldConfig, type ValueMapping } from '@grafana/data';
import type { Column, Sheet } from '../../answers/kind';
import type { Warning } from '../../model/problems';
import type { Query } from '../../model/query';
import type { PanelContext } from '../kinds/queryKind';
import { withNotices } from './notices';
import { lineFrame } from './summaries';
import { quantityField, tableFrame, type FieldSpec, type RowLink } from './tableFrame';
import { trendLink } from './trendLink';

const number = (unit: string, decimals: number | undefined, width: number) => ({
  type: FieldType.number,
  config: { unit, decimals },
  width,
});

const ROUNDS_TO_ZERO: ValueMapping = {
  type: MappingType.RangeToText,
  options: { from: 0, to: 0.0005, result: { text: '<0.001' } },
};

const STYLES: Record<NonNullable<Column<unknown>['type']>, Partial<FieldSpec<unknown>>> = {
  time: { type: FieldType.time, config: { unit: 'time:YYYY-MM-DD HH:mm' }, width: 145 },
  duration: number('ms', undefined, 100),
  count: number('none', 0, 90),
  percent: number('percentunit', 1, 95),
  probability: { ...number('none', 3, 75), config: { unit: 'none', decimals: 3, mappings: [ROUNDS_TO_ZERO] } },
};

/** `whyEmpty` is said where there are no rows. */
export async function sheetFrames<Row>(
  name: string,
  { rows, columns, caveat }: Sheet<Row>,
  { panel, query }: { panel: PanelContext; query: Query },
  warnings: Warning[],
  whyEmpty?: string
): Promise<DataFrame[]> {
  const remarks = [...(caveat ? [{ message: caveat }] : []), ...warnings];
  if (rows.length === 0 && query.layout === 'brief') {
    return emptyFrames(query, remarks, whyEmpty);
  }
  const shown = columns.filter(({ only }) => only !== 'terminal');
  const targetOf = shown.find(({ chart }) => chart)?.chart;
  const toChart = targetOf && (await trendLink(panel, query, rows, targetOf));
  return withNotices(
    [
      tableFrame(
        name,
        rows,
        shown.map((column) => fieldOf(column, rows, toChart))
      ),
    ],
    remarks,
    whyEmpty
  );
}

/** Grafana's empty table says only "No data", so the brief layout puts the reason in a row. */
export function emptyFrames({ layout }: Query, warnings: Array<Pick<Warning, 'message'>>, why?: string): DataFrame[] {
  const reason = why ?? warnings.at(0)?.message ?? 'Nothing is selected.';
  return withNotices(layout === 'brief' ? [lineFrame(reason, why === undefined)] : [], warnings, why);
}

function fieldOf<Row>(column: Column<Row>, rows: Row[], toChart?: RowLink<Row>): FieldSpec<Row> {
  const { title, type, value, unit, link, chart, colours, width, minWidth, optional } = column;
  const style = unit ? quantityField(rows, (row) => Number(value(row) ?? NaN), unit) : type && STYLES[type];
  return {
    name: title,
    value,
    config: colours ? coloured(colours) : minWidth ? { custom: { minWidth, inspect: !chart } } : undefined,
    ...style,
    width: width ?? style?.width,
    links: chart && toChart ? [toChart] : link && [link],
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
