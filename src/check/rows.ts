/** A check's rows: what the statistics say of each series. */
import { median } from 'd3-array';
import { levelOf } from '../analysis/baseline';
import { CHECK_TUNING } from '../analysis/tuning';
import { relativeChange } from '../analysis/compareSamples';
import { fitModels, testSeries, type SeriesModel, type SeriesTest } from '../analysis/thresholds';
import type { SeriesRef } from '../model/series';
import { refOf } from '../series/series';
import type { CheckedSeries } from './seriesToTest';

/** A threshold beyond this many times the baseline only means that the series is very noisy, and is not shown. */
const WIDEST_SHOWN = 10;

export interface CheckRow extends SeriesRef, Pick<SeriesTest, 'verdict' | 'moreRuns' | 'moreBaseRuns'> {
  /** A side that lacks the series has no center. */
  base: { center: number | null; n: number };
  new: { center: number | null; n: number };
  /** As a fraction of the base; null where that is zero, or a side is lacking. */
  delta: number | null;
  /** The threshold, as a value and as a fraction of the base; null where there is none to speak of. */
  limit: number | null;
  detectable: number | null;
  /** Whether its noise is known from a history, from the spread of a few results, or not at all. */
  basis?: 'history' | 'spread' | 'assumed';
  /** Explains its verdict where its numbers do not. */
  reason?: string;
  /** The SLO that the new results breach, and the base does not. */
  slo?: string;
  /** The known or accepted incident that explains it. */
  incident?: string;
  isRegular: boolean;
  series: CheckedSeries;
}

/** A row for each series. That of one which cannot be judged is `same`, and is worth showing only if an SLO decides it. */
export function rowsOf(all: CheckedSeries[]): CheckRow[] {
  const tested = all.flatMap((series) => ('toTest' in series.standing ? { series, ...series.standing } : []));
  const models = fitModels(tested.map(({ toTest }) => toTest));
  return [
    ...tested.map(({ series }, index) => testedRow(series, models[index])),
    ...all.filter(({ standing }) => !('toTest' in standing)).map(untestedRow),
  ];
}

function testedRow(series: CheckedSeries, model: SeriesModel): CheckRow {
  const { verdict, threshold, mayBeSpike, moreRuns, moreBaseRuns } = testSeries(model, series.newValues);
  const { level, levelRuns, values, isRegular } = model;
  const center = levelOf(series.newValues);
  const detectable = relativeChange(level, threshold);
  const isTooWide = Math.abs(detectable ?? 0) > WIDEST_SHOWN;
  const basis: CheckRow['basis'] =
    values.length === 1 ? 'assumed' : values.length < CHECK_TUNING.shortHistoryRuns ? 'spread' : 'history';
  // Node 20 takes twenty times as long over a literal that begins with a spread and adds to it.
  return Object.assign(refOf(series.base), {
    series,
    verdict,
    base: { center: level, n: levelRuns },
    new: { center, n: series.newValues.length },
    delta: relativeChange(level, center),
    limit: isTooWide ? null : threshold,
    detectable: isTooWide ? null : detectable,
    basis,
    reason: mayBeSpike ? 'base runs have had such a spike' : undefined,
    isRegular,
    moreRuns,
    moreBaseRuns,
  });
}

function untestedRow(series: CheckedSeries): CheckRow {
  const { base, history, newValues, standing } = series;
  const summary = (values: number[]) => ({ center: median(values) ?? null, n: values.length });
  return {
    ...refOf(base),
    series,
    verdict: 'missing' in standing ? 'undecided' : 'same',
    base: summary(history.filter((value) => value !== null).slice(-CHECK_TUNING.baselineRuns)),
    new: summary(newValues),
    delta: null,
    limit: null,
    detectable: null,
    reason: 'missing' in standing ? standing.missing : undefined,
    isRegular: false,
  };
}
