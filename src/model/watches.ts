/** Watches say which series alert, and on what terms. */
import * as z from 'zod';
import { text, textList } from './filter';
import { compileSelector, compileWildcards, pickMetrics, type Selectable } from './selector';
import { detectionShape, selectorShape } from './settings';
import { anyCase, typedBoolean, typedNumber } from './typed';
import { parseDuration } from './units';

const MOST_RUNS = 1_000;

const silence = text
  .transform((given) => (given.toLowerCase() === 'never' ? Infinity : parseDuration(given)))
  .refine((seconds): seconds is number => Boolean(seconds), 'Expected never, or a duration such as 36h or 2d');

export const watchSchema = z.strictObject({
  ...selectorShape,
  /** Keeps these series from the watches below, and raises nothing for them. */
  ignore: typedBoolean.default(false),
  /** Which changes alert: `worse`, `up`, `down` or `either`. `worse` passes over a series with no good direction. */
  direction: anyCase(['worse', 'up', 'down', 'either']).default('worse'),
  /** Which of these alert too: a series that begins to be reported, and one that stops. */
  presences: z.array(anyCase(['appeared', 'vanished'])).default(['appeared', 'vanished']),
  ...detectionShape,
  /** Puts these series' incidents before, or after, all others. */
  priority: anyCase(['high', 'low']).optional(),
  /** Ids of runs that these series skip. */
  excludedRuns: textList,
  /** The runs after which a regression's alert ends by itself. */
  maxAgeRuns: typedNumber(z.int().min(1).max(MOST_RUNS)).default(20),
  /** Breaches in a row that make an SLO alert. */
  sloRuns: typedNumber(z.int().min(1).max(MOST_RUNS)).default(3),
  /** The time without results, such as `36h` or `never`, that makes a job silent. Without it, the job's cadence decides. */
  silentAfter: silence.optional(),
});
export type Watch = z.output<typeof watchSchema>;

export const WATCH_EVERYTHING = watchSchema.parse({});

export interface Watches {
  all: Watch[];
  /** The watch that decides about a series; none where it is ignored or unselected. */
  of(series: Selectable): Watch | undefined;
  /** Those that can select a series of a job with these names, or of one of its metrics. */
  over(jobNames: string[], metric?: string): Watch[];
}

export function compileWatches(all: Watch[] = [WATCH_EVERYTHING]): Watches {
  const compiled = all.map((watch) => ({
    watch,
    selects: compileSelector(watch),
    isJob: compileWildcards(watch.jobs),
  }));
  return {
    all,
    of(series) {
      const first = compiled.find(({ selects }) => selects(series))?.watch;
      return first?.ignore ? undefined : first;
    },
    over(jobNames, metric) {
      const picksOf = ({ metrics }: Watch) => pickMetrics(metric === undefined ? [] : metrics, [metric ?? '']);
      const candidates = compiled.flatMap(({ watch, isJob }) =>
        jobNames.some(isJob) && picksOf(watch).length > 0 ? watch : []
      );
      const ignoresAll = (watch: Watch) =>
        watch.ignore &&
        (metric !== undefined || watch.metrics.length === 0) &&
        picksOf(watch).some((pick) => [pick.stats, pick.filters, watch.stats, watch.where].flat().length === 0);
      const end = candidates.findIndex(ignoresAll);
      return candidates.slice(0, end < 0 ? undefined : end).filter(({ ignore }) => !ignore);
    },
  };
}
