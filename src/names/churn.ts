import { compareText, labelValue, type Labels } from '../model/labels';
import { findFamilies, shareWithDigits, type Family } from './families';

/** A label whose values do not recur from run to run, so that its series are too short to show a trend. */
export interface Churn {
  label: string;
  /** Just those that do not recur, sorted. */
  values: string[];
}

export interface SeriesPresence {
  labels: Labels;
  /** How many runs it has a value in. */
  runs: number;
}

/** With fewer runs, a value that appears once may only be rare. */
const MIN_RUNS = 4;
/** A cluster may serve a few runs before it is rebuilt. A larger share also suspects things that are only new. */
const SHORT_LIFE = 0.2;
/** The share of the runs that a scheme's values must fill. Higher misses jobs that often fail; lower suspects rare values. */
const MIN_COVERAGE = 0.5;

export function findChurn(series: SeriesPresence[], runCount: number): Churn[] {
  if (runCount < MIN_RUNS || !series.some(({ runs }) => isShort(runs, runCount))) {
    return [];
  }
  const suspects = [...longestLives(series)]
    .map(([label, runCounts]) => ({ label, values: churningValues(runCounts, runCount) }))
    .filter(({ values }) => values.length > 0)
    .sort(likeliestFirst);
  return suspects.filter(
    (suspect, at) => !suspects.slice(0, at).some(({ label }) => isSplitBy(label, suspect, series, runCount))
  );
}

function isShort(runs: number, runCount: number): boolean {
  return runs <= Math.max(1, runCount * SHORT_LIFE);
}

function churningValues(runCounts: Map<string, number>, runCount: number): string[] {
  const values = [...runCounts.keys()];
  const steady = values.filter((value) => !isShort(runCounts.get(value)!, runCount));
  return findFamilies(values.filter((value) => isShort(runCounts.get(value)!, runCount)))
    .filter((family) => family.values.reduce((sum, value) => sum + runCounts.get(value)!, 0) >= runCount * MIN_COVERAGE)
    .filter((family) => !areNewcomers(family, steady))
    .flatMap((family) => family.values)
    .sort(compareText);
}

/** Words of all lengths, beside steady values that begin or end alike, are things newly or seldom measured. */
function areNewcomers({ pieces }: Family, steady: string[]): boolean {
  const varying = pieces.filter((texts) => texts.length > 1);
  const beginning = pieces.slice(0, pieces.indexOf(varying[0])).join('');
  const ending = pieces.slice(pieces.findLastIndex((texts) => texts.length > 1) + 1).join('');
  const isAlike = (value: string) => value.startsWith(beginning) || (ending !== '' && value.endsWith(ending));
  const areWords = (texts: string[]) =>
    shareWithDigits(texts) <= 0.5 && texts.some(({ length }) => length !== texts[0].length);
  return varying.some(areWords) && steady.some(isAlike);
}

function likeliestFirst(a: Churn, b: Churn): number {
  const looksLikeIds = ({ values }: Churn) => Number(shareWithDigits(values) > 0.5);
  return looksLikeIds(b) - looksLikeIds(a) || b.values.length - a.values.length || compareText(a.label, b.label);
}

/** For each label and value, the most runs that any series with it has. */
function longestLives(series: SeriesPresence[]): Map<string, Map<string, number>> {
  const byLabel = new Map<string, Map<string, number>>();
  for (const { labels, runs } of series) {
    for (const [label, value] of Object.entries(labels)) {
      const runCounts = byLabel.get(label) ?? new Map<string, number>();
      byLabel.set(label, runCounts.set(value, Math.max(runs, runCounts.get(value) ?? 0)));
    }
  }
  return byLabel;
}

/** One label that churns makes every series short, and so makes the steady labels beside it look guilty too. */
function isSplitBy(culprit: string, { label, values }: Churn, series: SeriesPresence[], runCount: number): boolean {
  const suspected = new Set(values);
  const pairs = series
    .filter(({ labels }) => suspected.has(labelValue(labels, label)))
    .map(({ labels }) => JSON.stringify([labels[label], labelValue(labels, culprit)]));
  return new Set(pairs).size >= values.length * runCount * MIN_COVERAGE;
}
