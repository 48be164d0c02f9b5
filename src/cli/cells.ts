import { formatDelta, formatValue } from '../model/formatNumbers';
import { formatLabels } from '../model/labels';
import type { SeriesRef } from '../series/series';
import type { Cell, Figure } from './report';

export function isoTime(time: number): string {
  return new Date(time).toISOString();
}

export function valueCell(value: number | null, unit: string): Figure {
  return { value, text: value === null ? '-' : formatValue(value, unit) };
}

export function deltaCell(delta: number | null): Figure {
  return { value: delta, text: formatDelta(delta) };
}

/** The columns that name a series. The job is one of them only where the rows span several. */
export function seriesColumns(all: SeriesRef[]): { header: string[]; of(series: SeriesRef): Cell[] } {
  const skipped = new Set(all.map(({ job }) => job)).size > 1 ? 0 : 1;
  return {
    header: ['job', 'metric', 'labels', 'stat'].slice(skipped),
    of: ({ job, metric, labels, stat }) => [job, metric, formatLabels(labels), stat].slice(skipped),
  };
}
