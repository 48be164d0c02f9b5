import * as z from 'zod';
import { text } from './filter';
import { settingsShape } from './settings';
import { typedNumber } from './typed';
import { watchSchema } from './watches';
import { retentionSchema } from './retention';

const baseUrl = z
  .string()
  .refine(
    (url) => /^https?:\/\/[^\s?#]+$/.test(url) && URL.canParse(url),
    'Expected an http:// or https:// address with no ? or #'
  )
  .transform((url) => new URL(url).href.replace(/\/$/, ''));

const alertsSchema = z.strictObject({
  /** The first that selects a series decides about it. The default selects every series. */
  watches: z.array(watchSchema).min(1, 'Expected a watch; without this key everything is watched').prefault([{}]),
  maxSeries: typedNumber(z.int().min(1)).default(20_000),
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
  retention: z.preprocess((given) => given ?? {}, retentionSchema),
  alerts: z.preprocess((given) => given ?? {}, alertsSchema),
});
export type Config = z.output<typeof configSchema>;
