/** What SLOs make of a check's rows. A breach fails however small the change is. */
import { groups } from 'd3-array';
import { CHECK_TUNING } from '../analysis/tuning';
import { formatValue } from '../model/formatNumbers';
import { seriesKey, type SeriesRef } from '../model/series';
import type { Settings } from '../model/settings';
import type { ReadContext } from '../results/results';
import { withoutBrokenValues } from '../series/brokenValues';
import { quietly } from '../series/selectRuns';
import type { Series } from '../series/series';
import { sloRows, type SloRow } from '../series/slos';
import type { Sides } from './loadPairs';
import type { CheckRow } from './rows';

function newestOf(series: Series, count: number): Series {
  return { ...series, runs: series.runs.slice(-count), values: series.values.slice(-count) };
}

const keyOf = (series: SeriesRef) => `${series.metric} ${seriesKey(series)}`;

export function withBreaches(rows: CheckRow[], sides: Sides, settings: Settings, context: ReadContext): CheckRow[] {
  function breachesIn(side: Series[], within: ReadContext): Map<string, SloRow> {
    const byMetric = groups(side.map(withoutBrokenValues), ({ metric }) => metric);
    const results = byMetric.flatMap(([, all]) => sloRows(all, settings, within));
    return new Map(results.filter(({ breaches }) => breaches > 0).map((row) => [keyOf(row), row]));
  }
  const newSeries = sides.pairs.map(({ next }) => next);
  const now = breachesIn(newSeries, context);
  if (now.size === 0) {
    return rows;
  }
  const metrics = new Set([...now.values()].map(({ metric }) => metric));
  const recent = sides.pairs
    .filter(({ base }) => metrics.has(base.metric))
    .map(({ base }) => newestOf(base, CHECK_TUNING.baselineRuns));
  // A run of the job itself is not a pull request, so breaches in the runs before it do not excuse it.
  const before = breachesIn(sides.selection.holdsNewRuns ? [] : recent, quietly(context));
  return rows.map((row) => {
    const breach = now.get(keyOf(row));
    return breach ? withBreach(row, breach, before.get(keyOf(row))) : row;
  });
}

function withBreach(row: CheckRow, { slo, breaches, runs }: SloRow, onBase?: SloRow): CheckRow {
  const reason = `breaches the SLO ${slo.name} of ${formatValue(slo.limit, row.unit)}`;
  // Where the baseline itself is in breach, that is not the pull request's doing, and the statistics alone decide.
  if (onBase && (2 * onBase.breaches > onBase.runs || onBase.streak >= CHECK_TUNING.newLevelRuns)) {
    return { ...row, reason: `${reason}, as base runs do` };
  }
  const breached = { ...row, slo: slo.name, moreRuns: undefined, moreBaseRuns: undefined };
  // Where base runs breach it now and then, one new run that does may be chance.
  if (row.verdict === 'worse' || (2 * breaches > runs && (!onBase || runs > 1))) {
    return { ...breached, verdict: 'worse', reason };
  }
  const how = runs > 1 ? ` in ${breaches} of ${runs} runs` : ', as a few base runs did';
  return { ...breached, verdict: 'undecided', reason: reason + how, moreRuns: 1 };
}
