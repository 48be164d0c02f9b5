/** What jobs, metrics, stats and label filters mean: in a query, a flag, a watch, an SLO, an acceptance or a rule. */
import { isProfile, PROFILE_SUFFIX } from './profile';
import { statName } from './statName';
import { resolvePerfDashName } from './perfDashNames';
import { compileFilters, type Filter } from './filter';
import type { Labels } from './labels';
import { literalPattern } from './pattern';
import type { Selector } from './settings';

/** A series before any folding, as far as a selector looks at it. */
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
  const patterns = names.filter((name) => name.includes('*')).map((name) => name.split('*'));
  const isNamed = (name: string) => names.includes(name) || patterns.some((parts) => hasInOrder(name, parts));
  return names.length === 0 ? () => true : remembering(isNamed);
}

/** Not by a pattern, which takes longer to compile than a job takes to judge. */
function hasInOrder(name: string, [first, ...rest]: string[]): boolean {
  const last = rest.pop() ?? '';
  let end = name.startsWith(first) ? first.length : Infinity;
  for (const part of rest) {
    const at = name.indexOf(part, end);
    end = at < end ? Infinity : at + part.length;
  }
  return end <= name.length - last.length && name.endsWith(last);
}

export const wildcardPattern = (name: string) => name.split('*').map(literalPattern).join('.*');

/** `Perc99` and `p99` are one stat. */
export const statNames = (stats: string[]) => [...new Set([...stats, ...stats.map(statName)])];

/** A metric and, where it was named as in perf-dash, the part of it that perf-dash's chart shows. */
export interface MetricPick {
  metric: string;
  stats: string[];
  filters: Filter[];
}

/** What these names mean among the available metrics. No names, like `*`, means every metric but the profiles. */
export function pickMetrics(names: string[], available: string[]): MetricPick[] {
  return (names.length === 0 ? ['*'] : names).flatMap((name) => {
    const exact = [name, name + PROFILE_SUFFIX].find((each) => available.includes(each));
    const matching = exact ? [exact] : available.filter(compileWildcards([name]));
    // A pattern such as `*_load` is not about profiles, though their names end so too.
    const direct = exact || /prof/i.test(name) ? matching : matching.filter((metric) => !isProfile(metric));
    const {
      metrics = direct,
      stats = [],
      filters = [],
    } = (!direct.length && resolvePerfDashName(name, available)) || {};
    return metrics.map((metric) => ({ metric, stats, filters }));
  });
}

/** A test for the series of one metric. Stats that are named replace those of perf-dash's chart. */
export function compilePicks(
  picks: MetricPick[],
  { stats, where }: Pick<Selector, 'stats' | 'where'>
): (series: Pick<Selectable, 'stat' | 'labels'>) => boolean {
  const tests = picks.map((pick) => ({
    isStat: compileWildcards(statNames(stats.length > 0 ? stats : pick.stats)),
    hasLabels: compileFilters([...where, ...pick.filters]),
  }));
  return ({ stat, labels }) => tests.some(({ isStat, hasLabels }) => isStat(stat) && hasLabels(labels));
}

export function compileSelector(selector: Selector): (series: Selectable) => boolean {
  const isJob = compileWildcards(selector.jobs);
  const testOf = remembering((metric) => compilePicks(pickMetrics(selector.metrics, [metric]), selector));
  return (series) => (isJob(series.job) || series.sourceJobs.some(isJob)) && testOf(series.metric)(series);
}

/** The same few names come back for every series. */
function remembering<T>(work: (name: string) => T): (name: string) => T {
  const answers = new Map<string, T>();
  return (name) => {
    const answer = answers.get(name) ?? work(name);
    answers.set(name, answer);
    return answer;
  };
}
