import { max } from 'd3-array';
import type { SampleSummary } from '../analysis/compareSamples';
import { formatDelta, formatNumber, formatValue } from '../model/formatNumbers';
import { formatLabels } from '../model/labels';
import type { ComparisonAnswer } from '../query/compareRuns';
import type { ComparisonRow } from '../query/compareSeries';
import { deltaCell } from './cells';
import type { Figure, Report } from './report';

/** In benchstat's manner, `15.3 ±10%  171.3 ±7%  +1022% (p=0.008 n=5+5)`, which reviewers know. */
export function comparisonReport({ rows, geomeans, warnings }: ComparisonAnswer): Report {
  const differ = (key: 'job' | 'metric') => new Set(rows.map((row) => row[key])).size > 1;
  const [withJob, withMetric] = [differ('job'), differ('metric')];
  const nameOf = ({ job, metric, labels }: ComparisonRow) =>
    [withJob && job, withMetric && metric, formatLabels(labels)].filter(Boolean).join(' ') || metric;
  const needed = max(rows, ({ runsNeeded }) => runsNeeded);
  return {
    json: { rows, geomeans },
    header: ['series', 'stat', 'unit', 'base', 'new', 'delta', 'verdict'],
    rows: [
      ...rows.map((row) => [
        nameOf(row),
        row.stat,
        row.unit,
        summaryCell(row.base, row.unit),
        summaryCell(row.new, row.unit),
        { value: row.delta, text: `${formatDelta(row.delta)} (${evidence(row)})` },
        row.verdict.replaceAll('-', ' '),
      ]),
      ...geomeans.map(({ metric, unit, delta }) => [
        withMetric ? `geomean of ${metric}` : 'geomean',
        '',
        unit,
        '',
        '',
        deltaCell(delta),
        '',
      ]),
    ],
    notes:
      needed === undefined
        ? []
        : [`Too few runs to tell a change from noise: at least ${needed} are needed on each side.`],
    warnings,
  };
}

function summaryCell({ center, spread }: SampleSummary, unit: string): Figure {
  const shown = unit === 'bytes' ? formatValue(center, unit) : formatNumber(center);
  return { value: center, text: `${shown} ±${spread === null ? '?' : `${Math.round(spread * 100)}%`}` };
}

function evidence({ p, base, new: next }: ComparisonRow): string {
  return `p=${p.toFixed(3)} n=${base.n}+${next.n}`;
}
