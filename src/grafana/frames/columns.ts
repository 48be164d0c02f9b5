/** Columns and links that several tables share. */
import { FieldType, MappingType, type FieldConfig } from '@grafana/data';
import { formatLabels } from '../../model/labels';
import type { Run } from '../../model/run';
import type { SeriesRef } from '../../series/series';
import type { Column, RowLink } from './tableFrame';

export function runLink<Row>(field: string, runOf: (row: Row) => Run | undefined): RowLink<Row> {
  return { title: 'Open the run', field, url: (row) => runOf(row)?.link };
}

export function runColumn<Row>(name: string, field: string, runOf: (row: Row) => Run | undefined): Column<Row> {
  return { name, value: (row) => runOf(row)?.id, links: [runLink(field, runOf)], width: 185, optional: true };
}

export function timeColumn<Row>(name: string, value: (row: Row) => number | undefined): Column<Row> {
  return { name, type: FieldType.time, value, config: { unit: 'time:YYYY-MM-DD HH:mm' }, width: 145 };
}

export function countColumn<Row>(name: string, value: (row: Row) => number | undefined): Column<Row> {
  return { name, type: FieldType.number, value, config: { unit: 'none', decimals: 0 }, width: 90 };
}

export function percentColumn<Row>(name: string, value: (row: Row) => number | null | undefined): Column<Row> {
  return { name, type: FieldType.number, value, config: { unit: 'percentunit', decimals: 1 }, width: 95 };
}

export const JOB_COLUMN: Column<{ job: string }> = { name: 'Job', value: ({ job }) => job };

export function seriesColumns<Row extends SeriesRef>(rows: Row[], trend: RowLink<Row>): Array<Column<Row>> {
  return [
    JOB_COLUMN,
    { name: 'Metric', value: ({ metric }) => metric, links: [trend], config: { custom: { minWidth: 250 } } },
    {
      name: 'Series',
      value: ({ labels }) => formatLabels(labels),
      config: { custom: { minWidth: 340, inspect: true } },
      optional: true,
    },
    { name: 'Stat', value: ({ stat }) => stat, width: 75 },
  ];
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

export function shortCommit({ commit }: Run): string | undefined {
  return commit?.slice(0, 10);
}
