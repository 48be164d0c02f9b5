import * as z from 'zod';
import { text, textList } from '../model/filter';
import { detectionShape, selectorShape, settingsShape } from '../model/settings';
import { parseDuration } from '../model/units';

const MOST_RUNS = 1_000;

const baseUrl = z
  .string()
  .refine(
    (url) => /^https?:\/\/[^\s?#]+$/.test(url) && URL.canParse(url),
    'Expected an http:// or https:// address with no ? or #'
  )
  .transform((url) => new URL(url).href.replace(/\/$/, ''));

const silence = text
  .transform((given) => (given === 'never' ? Infinity : parseDuration(given)))
  .refine((seconds): seconds is number => Boolean(seconds), 'Expected never, or a duration such as 36h or 2d');

const watchSchema = z.strictObject({
  ...selectorShape,
  /** Keeps these series from the watches below, and raises nothing for them. */
  ignore: z.boolean().default(false),
  /** `worse` follows each series' own good direction, and passes over a series that has none. */
  direction: z.enum(['worse', 'up', 'down', 'either']).default('worse'),
  ...detectionShape,
  excludedRuns: textList,
  maxAgeRuns: z.int().min(1).max(MOST_RUNS).default(20),
  /** Breaches in a row that make an SLO alert. */
  sloRuns: z.int().min(1).max(MOST_RUNS).default(3),
  /** Seconds without results that make a job silent. Absent, the job's own cadence decides. */
  silentAfter: silence.optional(),
});
export type Watch = z.output<typeof watchSchema>;

const alertsSchema = z.strictObject({
  /** The first that selects a series decides about it. The default selects every series. */
  watches: z.array(watchSchema).min(1, 'Expected a watch; without this key everything is watched').prefault([{}]),
  maxSeries: z.int().min(1).default(20_000),
  /** Where the readers of a notification reach `serve`. */
  publicUrl: baseUrl.optional(),
  grafanaUrl: baseUrl.optional(),
  /** The Perf Trends data source that trend links open, where Grafana has several. */
  datasourceUid: text.optional(),
});
export type AlertSettings = z.output<typeof alertsSchema>;

/** The YAML file behind `--config`. Strict, so that a mistyped key is an error and not a silent default. */
export const configSchema = z.strictObject({
  ...settingsShape,
  // A section whose lines are all commented out arrives as null.
  alerts: z.preprocess((given) => given ?? {}, alertsSchema),
});
export type Config = z.output<typeof configSchema>;
