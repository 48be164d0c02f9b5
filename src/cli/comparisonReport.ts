import { max } from 'd3-array';
import type { SampleSummary } from '../analysis/compareSamples';
import { formatDelta, formatNumber, formatValue } from '../model/formatNumbers';
import { formatLabels, labelValue, type Labels } from '../model/labels';
import type { ComparisonAnswer } from '../answers/compare';
import type { ComparisonRow } from '../series/compareSeries';
import { deltaCell } from './cells';
import type { Figure, Report } from './report';

/** In benchstat's manner, `15.3 ±10%  171.3 ±7%  +1022% (p=0.008 n=5+5)`, which reviewers know. */
export function comparisonReport({ rows, geomeans, warnings }: ComparisonAnswer): Report {
  const differ = (pick: (row: ComparisonRow) => string) => rows.some((row) => pick(row) !== pick(rows[0]));
  const [withJob, withMetric] = [differ(({ job }) => job), differ(({ metric }) => metric)];
  // Labels that every row has would make the table too wide for a pull request, so they are said once.
  const shared = only(rows[0].labels, (name) => !differ(({ labels }) => labelValue(labels, name)));
  const nameOf = ({ job, metric, labels }: ComparisonRow) => {
    const own = Object.values(only(labels, (name) => !Object.hasOwn(shared, name)));
    return [withJob && job, withMetric && metric, ...own].filter(Boolean).join(' ') || metric;
  };
  const needed = max(rows, ({ runsNeeded }) => runsNeeded);
  return {
    json: { rows, geomeans },
    header: ['series', 'stat', 'base', 'new', 'delta', 'verdict'],
    rows: [
      ...rows.map((row) => [
        nameOf(row),
        row.unit === row.stat || row.unit === '' ? row.stat : `${row.stat} (${row.unit})`,
        summaryCell(row.base, row.unit),
        summaryCell(row.new, row.unit),
        { value: row.delta, text: `${formatDelta(row.delta)} (p=${row.p.toFixed(3)} n=${row.base.n}+${row.new.n})` },
        row.verdict.replaceAll('-', ' '),
      ]),
      ...geomeans.map(({ metric, unit, delta }) => [
        withMetric ? `geomean of ${metric}` : 'geomean',
        unit,
        '',
        '',
        delta === null ? '' : deltaCell(delta),
        delta === null ? 'needs values above zero' : '',
      ]),
    ],
    notes: [
      formatLabels(shared) && `In every row: ${formatLabels(shared)}.`,
      needed ? `Too few runs to tell a change from noise: at least ${needed} are needed on each side.` : '',
    ].filter(Boolean),
    warnings,
  };
}

function only(labels: Labels, keep: (name: string) => boolean): Labels {
  return Object.fromEntries(Object.entries(labels).filter(([name]) => keep(name)));
}

function summaryCell({ center, spread, n }: SampleSummary, unit: string): Figure {
  const shown = unit === 'bytes' ? formatValue(center, unit) : formatNumber(center);
  // One sample has no spread, which is not a spread of zero.
  return {
    value: center,
    text: n === 1 ? shown : `${shown} ±${spread === null ? '?' : `${Math.round(spread * 100)}%`}`,
  };
}
