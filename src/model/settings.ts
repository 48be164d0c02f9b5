import * as z from 'zod';
import { filterSchema, parseFilter, text, textList, withValidPatterns } from './filter';
import { compilePattern } from './pattern';
import { readerSchema } from './readerSetting';
import { maskText } from './secrets';
import { anyCase, typedFraction, typedNumber } from './typed';
import { reporting, validate } from './validate';

const pattern = z
  .string()
  .min(1)
  .transform(reporting((source: string) => compilePattern(source).pattern()));

/** Settings take a filter as typed on the command line, `Verb=LIST`, or in full. */
export const typedFilter = z.preprocess(
  reporting((given: string | z.input<typeof filterSchema>) => (typeof given === 'string' ? parseFilter(given) : given)),
  filterSchema.transform(reporting(withValidPatterns))
);

const aliasSchema = z.strictObject({
  name: text,
  /** Several where the job was renamed. */
  jobs: textList,
});
export type Alias = z.output<typeof aliasSchema>;

export const namingRuleSchema = z.strictObject({
  name: text,
  /** RE2. Finds the volatile part of a name. */
  pattern,
  /** What that part becomes; `$1` is the pattern's first group. */
  replacement: z.string().default('*'),
  /** Applies the rule to this label, instead of to pod and node names. */
  label: z.string().optional(),
  /** Says that the pattern matches a node's whole name, and names its group; `$1` works here too. */
  nodeGroup: z.string().optional(),
});
export type NamingRule = z.output<typeof namingRuleSchema>;

/** Picks series. An empty list means all; `jobs`, `metrics` and `stats` take `*` as a wildcard. */
export const selectorShape = {
  jobs: textList,
  metrics: textList,
  stats: textList,
  where: z.array(typedFilter).default([]),
};
export type Selector = z.output<z.ZodObject<typeof selectorShape>>;

const sloSchema = z.strictObject({
  name: text,
  ...selectorShape,
  limit: typedNumber(),
  /** The unit of `limit`; the series' own when absent. */
  unit: z.string().optional(),
  /** `max` for a ceiling, `min` for a floor. */
  bound: anyCase(['max', 'min']).default('max'),
  /** A run over the limit is forgiven when its `SlowCount` is no more than this. */
  allowedSlowCalls: typedNumber(z.int().min(0)).optional(),
});
export type Slo = z.output<typeof sloSchema>;

export const SENSITIVITIES = ['low', 'normal', 'high'] as const;
export type Sensitivity = (typeof SENSITIVITIES)[number];

/** A number is a fraction of any size, as saved queries hold it. Text is read as the flag is. */
const readSize = (given: number | string) =>
  typeof given === 'string' ? validate(typedFraction, given, 'The size') : given;

export const detectionShape = {
  sensitivity: anyCase(SENSITIVITIES).optional(),
  /** The smallest change worth reporting, as a fraction of the level before it. */
  minSize: z.preprocess(reporting(readSize), z.number().min(0)).optional(),
};
export type Detection = z.output<z.ZodObject<typeof detectionShape>>;

const acceptedSchema = z.strictObject({
  ...selectorShape,
  /** The first run of the accepted level: the baseline starts here. */
  run: text,
  reason: z.string().optional(),
});
export type Accepted = z.output<typeof acceptedSchema>;

/** One that is shown as a link, and so must hold no secret. */
export const webAddress = z
  .string()
  .regex(/^https?:\/\//, 'Expected an http:// or https:// address')
  .overwrite(maskText);

/** What the data source, the command line and `serve` share, under the same keys. */
export const settingsShape = {
  aliases: z.array(aliasSchema).default([]),
  namingRules: z.array(namingRuleSchema).default([]),
  readers: z.array(readerSchema).default([]),
  /** Keys of runs' metadata that become labels of their series. */
  splitBy: textList,
  slos: z.array(sloSchema).default([]),
  detection: z.strictObject(detectionShape).default({}),
  excludedRuns: textList,
  accepted: z.array(acceptedSchema).default([]),
  /** A run's page, with `{job}` and `{run}` in it. Buckets default to Kubernetes' Prow. */
  runUrl: webAddress.optional(),
  /** The repository of runs' commits. Defaults to the one on GitHub that the run names. */
  repoUrl: webAddress.optional(),
};
export const settingsSchema = z.object(settingsShape);
export type Settings = z.output<typeof settingsSchema>;
