import { compileFilters } from './filter';
import type { Labels } from './labels';
import { compilePattern, literalPattern } from './pattern';
import type { Selector } from './settings';

/** A series, as far as a selector looks at it. */
export interface Selectable {
  job: string;
  /** The source's names behind `job`, where that is an alias. */
  sourceJobs: string[];
  metric: string;
  stat: string;
  labels: Labels;
}

/** A test for names in which `*` stands for any text. No names means every name. */
export function compileWildcards(names: string[]): (name: string) => boolean {
  if (names.length === 0) {
    return () => true;
  }
  const patterns = names.map((name) => compilePattern(name.split('*').map(literalPattern).join('.*')));
  // The same few names come back for every series.
  const answers = new Map<string, boolean>();
  return (name) => {
    const matches = answers.get(name) ?? patterns.some((pattern) => pattern.matches(name));
    answers.set(name, matches);
    return matches;
  };
}

export function compileSelector(selector: Selector): (series: Selectable) => boolean {
  const isJob = compileWildcards(selector.jobs);
  const isMetric = compileWildcards(selector.metrics);
  const isStat = compileWildcards(selector.stats);
  const hasLabels = compileFilters(selector.where);
  return ({ job, sourceJobs, metric, stat, labels }) =>
    isMetric(metric) && isStat(stat) && (isJob(job) || sourceJobs.some(isJob)) && hasLabels(labels);
}
