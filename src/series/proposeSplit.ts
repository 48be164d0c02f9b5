/** Finds the fact about runs that explains why series have two levels. Like a naming rule, it is proposed, never applied. */
import { groups, median, pairs, sort } from 'd3-array';
import { labelValue } from '../model/labels';
import type { Run } from '../model/run';
import { listSome } from '../model/suggest';
import { runLabels } from './runLabels';
import type { Series } from './series';

/** Runs of each value. Fewer would let chance line a key up with a noisy series. */
const LEAST_RUNS = 5;
/** A key that changes value less often marks a change to the job, which is news, and no second kind of run. */
const LEAST_SWITCHES = 4;
/** A key with more values would leave too few runs to each. */
const MOST_VALUES = 12;
/** The gap between two levels, as a share of the higher and in steps of their noise. Smaller gaps hide little. */
const LEAST_GAP = { share: 0.1, noise: 3 };
/** The share of switches at which the series must move the same way. Lower forgives more outliers, and more chance. */
const AGREEMENT = 0.85;
/** The share of a metric's series that a key must explain. Among a thousand, one will fit by chance. */
const LEAST_EXPLAINED = 0.05;
/** Enough series to judge that share by. More cost time with every answer. */
const MOST_TRIED = 200;

/** What a run came to, or what is new in each. */
const NO_SHAPES = ['id', 'result', 'commit'];

export interface SplitProposal {
  job: string;
  metric: string;
  /** Ready to paste into `splitBy`. */
  key: string;
  values: string[];
  /** Keys that tell the same runs apart. */
  alike: string[];
}

/** Takes the series of one metric of one job, which have the same runs. */
export function proposeSplit(series: Series[]): SplitProposal | undefined {
  const stride = Math.ceil(series.length / MOST_TRIED);
  const tried = series.filter((_, at) => at % stride === 0);
  const scored = candidatesIn(series.at(0)?.runs ?? []).map((candidate) => ({
    ...candidate,
    explained: tried.filter(({ values }) => hasLevels(values, candidate.column, candidate.values)).length,
  }));
  const [best, ...others] = sort(
    scored.filter(({ explained }) => explained >= tried.length * LEAST_EXPLAINED),
    ({ explained }) => -explained,
    ({ values }) => values.length,
    // Of keys that go together, the cluster's size is the likeliest cause.
    ({ key }) => -Number(/worker/i.test(key)) - Number(/node/i.test(key))
  );
  if (!best) {
    return undefined;
  }
  const patternOf = (column: string[]) => column.map((value) => column.indexOf(value)).join();
  const alike = others.filter(({ column }) => patternOf(column) === patternOf(best.column)).map(({ key }) => key);
  return { job: series[0].job, metric: series[0].metric, key: best.key, values: best.values, alike };
}

/** It names no metric, so that an answer says it once. */
export function describeSplit({ job, key, values }: SplitProposal): string {
  return (
    `Results of ${job} have a level for each ${key} (${listSome(values.map((value) => value || 'none'))}), which can hide a change. ` +
    `To compare like with like, add splitBy: [${key}] to the settings, or pass --split-by ${key}.`
  );
}

/** The keys whose values take turns. `column` has a value for each run, and `values` those that are common. */
function candidatesIn(runs: Run[]) {
  const facts = runs.length >= 2 * LEAST_RUNS ? runs.map(runLabels) : [];
  const keys = [...new Set(facts.flatMap(Object.keys))].filter((key) => !NO_SHAPES.includes(key));
  return keys.flatMap((key) => {
    const column = facts.map((labels) => labelValue(labels, key));
    if (pairs(column).filter(([a, b]) => a !== b).length < LEAST_SWITCHES) {
      return [];
    }
    const kinds = groups(column, (value) => value);
    const values = kinds.filter(([, own]) => own.length >= LEAST_RUNS).map(([value]) => value);
    const isShape = values.length > 1 && kinds.length <= MOST_VALUES;
    return isShape ? [{ key, column, values: values.sort(new Intl.Collator('en', { numeric: true }).compare) }] : [];
  });
}

function hasLevels(numbers: Array<number | null>, column: string[], values: string[]): boolean {
  const points = numbers.flatMap((number, at) => (number === null ? [] : [{ number, value: column[at] }]));
  const twos = values.flatMap((a, at) => values.slice(at + 1).map((b) => [a, b]));
  return twos.some(([a, b]) =>
    differ(
      points.filter(({ value }) => value === a || value === b),
      a
    )
  );
}

/** By neighbouring runs, so that a shift or a drift within either level does not blur the gap between them. */
function differ(points: Array<{ number: number; value: string }>, first: string): boolean {
  const gaps = pairs(points)
    .filter(([a, b]) => a.value !== b.value)
    .map(([a, b]) => (a.value === first ? b.number - a.number : a.number - b.number));
  const levels = groups(points, ({ value }) => value).map(([, own]) => own.map(({ number }) => number));
  if (gaps.length < LEAST_SWITCHES || levels.some(({ length }) => length < LEAST_RUNS)) {
    return false;
  }
  const gap = median(gaps) ?? 0;
  const noise = Math.max(...levels.map((own) => median(pairs(own), ([a, b]) => Math.abs(b - a)) ?? 0));
  const height = Math.max(...levels.map((own) => Math.abs(median(own) ?? 0)));
  const least = Math.max(LEAST_GAP.share * height, LEAST_GAP.noise * noise);
  return Math.abs(gap) > least && gaps.filter((each) => each / gap > 0.25).length >= AGREEMENT * gaps.length;
}
