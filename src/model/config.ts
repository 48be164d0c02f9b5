import * as z from 'zod';
import { text } from './filter';
import { retentionSchema } from './retention';
import { settingsShape } from './settings';
import { typedNumber } from './typed';
import { watchSchema } from './watches';

const baseUrl = z
  .string()
  .refine(
    (url) => /^https?:\/\/[^\s?#]+$/.test(url) && URL.canParse(url),
    'Expected an http:// or https:// address with no ? or #'
  )
  .transform((url) => new URL(url).href.replace(/\/$/, ''));

const alertsSchema = z.strictObject({
  /** Which series alert. The first watch that selects a series decides, and by default all are watched. */
  watches: z.array(watchSchema).min(1, 'Expected a watch; without this key everything is watched').prefault([{}]),
  /** The most series on `/metrics`, besides those on the server's own health. */
  maxSeries: typedNumber(z.int().min(1)).default(20_000),
  /** Where the readers of a notification reach `serve`. It is a label of alerts, so a change sends them again. */
  publicUrl: baseUrl.optional(),
  /** Where links to charts lead. Without it, they lead to the report. */
  grafanaUrl: baseUrl.optional(),
  /** The Perf Trends data source that trend links open, where Grafana has several. */
  datasourceUid: text.optional(),
});
export type AlertSettings = z.output<typeof alertsSchema>;

/** A section whose lines are all commented out arrives as null. */
const orEmpty = (given: unknown) => given ?? {};

/** The YAML file behind `--config`. Strict, so that a mistyped key is an error and not a silent default. */
export const configSchema = z.strictObject({
  ...settingsShape,
  /** How long an index keeps things. By default it keeps them for ever. */
  retention: z.preprocess(orEmpty, retentionSchema),
  /** What `serve` and `notify` tell. */
  alerts: z.preprocess(orEmpty, alertsSchema),
});
export type Config = z.output<typeof configSchema>;
