import { compareText, labelValue, type Labels } from '../model/labels';
import { findFamilies } from './families';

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
/** A cluster may serve a few runs before it is rebuilt. */
const SHORT_LIFE = 0.2;
/** The share of the runs that a scheme's values must fill between them. Failed runs leave none. */
const MIN_COVERAGE = 0.5;

export function findChurn(series: SeriesPresence[], runCount: number): Churn[] {
  const isShort = (runs: number) => runs <= Math.max(1, runCount * SHORT_LIFE);
  if (runCount < MIN_RUNS || !series.some(({ runs }) => isShort(runs))) {
    return [];
  }
  const suspects = [...longestLives(series)]
    .map(([label, lives]) => {
      const fillsRuns = (values: string[]) =>
        values.reduce((sum, value) => sum + lives.get(value)!, 0) >= runCount * MIN_COVERAGE;
      const families = findFamilies([...lives].filter(([, runs]) => isShort(runs)).map(([value]) => value));
      return { label, values: families.flatMap(({ values }) => (fillsRuns(values) ? values : [])).sort(compareText) };
    })
    .filter(({ values }) => values.length > 0)
    .sort((a, b) => b.values.length - a.values.length || compareText(a.label, b.label));
  return suspects.filter(
    (suspect, at) => !suspects.slice(0, at).some(({ label }) => isSplitBy(label, suspect, series, runCount))
  );
}

/** For each label and value, the most runs that any series with it has. */
function longestLives(series: SeriesPresence[]): Map<string, Map<string, number>> {
  const byLabel = new Map<string, Map<string, number>>();
  for (const { labels, runs } of series) {
    for (const [label, value] of Object.entries(labels)) {
      const lives = byLabel.get(label) ?? new Map<string, number>();
      byLabel.set(label, lives.set(value, Math.max(runs, lives.get(value) ?? 0)));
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
