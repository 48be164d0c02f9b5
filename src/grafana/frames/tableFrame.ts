import {
  FieldType,
  formattedValueToString,
  getValueFormat,
  type DataFrame,
  type DataLink,
  type Field,
  type FieldConfig,
} from '@grafana/data';
import { max } from 'd3-array';
import { grafanaUnit } from '../../model/units';
import { KEEP_ESCAPES, keepingEscapes } from './keepEscapes';

/** A link that differs from row to row. */
export interface RowLink<Row> {
  title: string;
  /** Names the hidden field that holds each row's address. */
  field: string;
  /** What every address starts with. Grafana adds its own sub-path only to a path that it can see here. */
  prefix?: string;
  url(row: Row): string | undefined;
}

export interface FieldSpec<Row> {
  name: string;
  /** Text, unless it says otherwise. */
  type?: FieldType;
  value(row: Row): string | number | null | undefined;
  config?: FieldConfig;
  links?: Array<RowLink<Row>>;
  /** In pixels. Columns without one share what is left. */
  width?: number;
  /** Left out when no row has a value. */
  optional?: boolean;
}

/** Grafana's table has read both of these, in different releases. */
const HIDDEN = { hidden: true, hideFrom: { viz: true, tooltip: true, legend: true } };

export function tableFrame<Row>(name: string, rows: Row[], columns: Array<FieldSpec<Row>>): DataFrame {
  const shown = columns.filter(({ optional, value }) => !optional || rows.some((row) => (value(row) ?? '') !== ''));
  const links = [...new Set(shown.flatMap((column) => column.links ?? []))].filter(({ url }) => rows.some(url));
  const fields = shown.map((column) =>
    columnField(
      rows,
      column,
      column.links?.filter((link) => links.includes(link))
    )
  );
  return {
    name,
    length: rows.length,
    fields: [...fields, ...links.map((link) => linkField(rows, link))],
    meta: { preferredVisualisationType: 'table' },
  };
}

export function columnField<Row>(rows: Row[], column: FieldSpec<Row>, links: Array<RowLink<Row>> = []): Field {
  const { name, type = FieldType.string, value, width } = column;
  // Without this unit, a panel's own would turn a 19-digit run id into a rounded number.
  const config: FieldConfig = { ...(type === FieldType.string && { unit: 'string' }), ...column.config };
  if (width) {
    config.custom = { ...config.custom, width };
  }
  if (links.length > 0) {
    config.links = links.map(dataLink);
  }
  const values = rows.map(value).map((cell) => (cell === undefined || Number.isNaN(cell) ? null : cell));
  return { name, type, config, values };
}

/** Points at the field that `linkField` makes, which must be in the same frame. */
export function dataLink({ title, field, prefix }: Omit<RowLink<unknown>, 'url'>): DataLink {
  const ofRow = `\${__data.fields.${field}:raw}`;
  return {
    title,
    url: prefix === undefined ? ofRow : prefix + ofRow + KEEP_ESCAPES,
    targetBlank: prefix === undefined,
  };
}

export function linkField<Row>(rows: Row[], { field, prefix, url }: RowLink<Row>): Field {
  // An address may come from a result file, which must not be able to plant a script.
  const safe = (address = '') =>
    prefix !== undefined ? address : /^https?:\/\//i.test(address) ? keepingEscapes(address) : '';
  return columnField(rows, { name: field, value: (row) => safe(url(row)), config: { custom: HIDDEN } });
}

/** A measured number. A field has one unit, so where the rows' units differ the numbers become text. */
export function quantityField<Row>(
  rows: Row[],
  value: (row: Row) => number,
  unitOf: (row: Row) => string
): Partial<FieldSpec<Row>> {
  const [unit = '', ...others] = new Set(rows.map(unitOf));
  const text = (row: Row) => formatQuantity(value(row), unitOf(row));
  // A number that is clipped on its left reads as another.
  const width = widthOf(rows.map(text), 80);
  return others.length === 0
    ? { type: FieldType.number, config: { unit: grafanaUnit(unit) }, width }
    : { value: text, config: { custom: { align: 'right' } }, width };
}

/** In pixels, for the longest of these. */
export function widthOf(texts: Array<string | undefined>, least: number): number {
  return Math.max(least, 20 + 8 * (max(texts, (text) => text?.length) ?? 0));
}

export function formatQuantity(value: number | undefined, unit: string): string | undefined {
  return value === undefined || Number.isNaN(value)
    ? undefined
    : formattedValueToString(getValueFormat(grafanaUnit(unit))(value));
}
