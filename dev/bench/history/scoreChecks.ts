/**
 * Scores a check's statistics on real noise. Calm runs, after which nothing stays higher, play pull requests against the
 * runs before them: as they are, and with each of their steady series made worse in turn.
 */
import { mean, quantile, range } from 'd3-array';
import { levelOf } from '../../../src/analysis/baseline';
import { areMostTooNoisy, fitModels, isExpected, testSeries } from '../../../src/analysis/thresholds';
import type { History } from './histories';

type Values = Array<number | null>;

interface CalmRun {
  /** The history's series. All count as durations, so a zero is a gap. */
  series: Values[];
  run: number;
  steady: Values[];
}

const BASE_RUNS = [5, 20, 100];
/** The labels rest on so many runs before and after a run. */
const [BEFORE, AFTER] = [30, 10];

/** Percentages of the sampled runs. `offset`, from 0 to 1, samples others. */
export function scoreChecks(histories: History[], samples = 40, offset = 0): Record<string, number> {
  const sampled = histories.flatMap((history) => {
    const calm = calmRunsOf(history);
    const count = Math.min(samples, calm.length);
    return range(count).map((nth) => calm[Math.floor(((nth + offset) * calm.length) / count)]);
  });
  const scores: Record<string, number> = {};
  for (const baseRuns of BASE_RUNS) {
    const outcomes = sampled.map((calm) => outcomeOf(calm, baseRuns));
    for (const name of ['false failures', 'undecided', 'caught at +50%', 'blind'] as const) {
      scores[`${name}, ${baseRuns} base runs`] = 100 * (mean(outcomes, (outcome) => outcome[name]) ?? NaN);
    }
  }
  scores['false failures after a step on the base'] = 100 * (mean(sampled, failsAfterStep) ?? NaN);
  scores['blind after four spikes on the base'] = 100 * (mean(sampled, passesAfterSpikes) ?? NaN);
  return scores;
}

const modelsOf = (histories: Values[]) =>
  fitModels(histories.map((history) => ({ history, worse: [1], minSize: 0.05, resolution: 0 })));

function outcomeOf({ series, run, steady }: CalmRun, baseRuns: number) {
  const baseOf = (values: Values) => values.slice(Math.max(0, run - baseRuns), run);
  const measured = series.filter((values) => values[run] !== null && baseOf(values).some(Boolean));
  const models = modelsOf(measured.map(baseOf));
  const verdictAt = (index: number, factor: number) =>
    testSeries(models[index], [factor * Number(measured[index][run])]).verdict;
  const quiet = models.map(({ isRegular }, index) => ({ isRegular, verdict: verdictAt(index, 1) }));
  const has = (wanted: string) => quiet.some(({ verdict }) => verdict === wanted);
  const isMissing = series.some((values) => values[run] === null && isExpected(baseOf(values)));
  const isUndecided = !has('worse') && (has('undecided') || areMostTooNoisy(quiet) || isMissing);
  const shareOfSteady = (factor: number, ...verdicts: string[]) =>
    mean(steady, (values) => Number(verdicts.includes(verdictAt(measured.indexOf(values), factor))));
  return {
    'false failures': Number(has('worse')),
    undecided: Number(isUndecided),
    'caught at +50%': shareOfSteady(1.5, 'worse'),
    // The check passes a tripling.
    blind: has('worse') || isUndecided ? 0 : shareOfSteady(3, 'same', 'too-noisy'),
  };
}

/** A steady series became 50% worse four runs ago, which is not the pull request's doing. */
function failsAfterStep({ run, steady }: CalmRun): number {
  const stepped = steady[run % steady.length]
    .slice(run - BEFORE, run + 1)
    .map((value, position) => value && value * (position >= BEFORE - 4 ? 1.5 : 1));
  const [model] = modelsOf([stepped.slice(0, -1)]);
  return Number(testSeries(model, [Number(stepped.at(-1))]).verdict === 'worse');
}

/** A steady series tripled in four scattered runs of the last twenty, and is now two and a half times its level. */
function passesAfterSpikes({ run, steady }: CalmRun): number {
  const values = steady[run % steady.length];
  const spiky = values.slice(run - 20, run).map((value, position) => value && value * (position % 5 === 2 ? 3 : 1));
  const { verdict } = testSeries(modelsOf([spiky])[0], [2.5 * Number(values[run])]);
  return Number(verdict === 'same' || verdict === 'too-noisy');
}

const calmRuns = new WeakMap<History, CalmRun[]>();

/** Kept, since a history is scored once for each rule. */
function calmRunsOf(history: History): CalmRun[] {
  const calm = calmRuns.get(history) ?? findCalmRuns(history);
  calmRuns.set(history, calm);
  return calm;
}

function findCalmRuns(history: History): CalmRun[] {
  const series = [...history.series.values()].map((values) => values.map((value) => value || null));
  const measuredIn = (values: Values, from: number, to: number) => values.slice(from, to).filter((v) => v !== null);
  return range(BEFORE, history.starts.length - AFTER).flatMap((run) => {
    const steady: Values[] = [];
    for (const values of series.filter((each) => each[run] !== null)) {
      const [before, after] = [measuredIn(values, run - BEFORE, run), measuredIn(values, run + 1, run + 1 + AFTER)];
      if (before.length < (2 / 3) * BEFORE) {
        continue;
      }
      const [low, level, high] = [0.1, 0.5, 0.9].map((share) => quantile(before, share) ?? NaN);
      if (after.length >= 3 && levelOf(after) > Math.max(1.1 * level, high)) {
        return [];
      }
      const spread = Math.max(high - low, Math.abs(Number(values[run]) - level));
      if (spread < level / 4 && !values.slice(run - BASE_RUNS[0], run).includes(null)) {
        steady.push(values);
      }
    }
    return steady.length > 0 ? { series, run, steady } : [];
  });
}
