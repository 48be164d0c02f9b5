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
  /** The short name. */
  name: text,
  /** The job, or several whose runs are joined, as after a rename. */
  jobs: textList,
});
export type Alias = z.output<typeof aliasSchema>;

export const namingRuleSchema = z.strictObject({
  /** Shown wherever the rule applied. */
  name: text,
  /** An RE2 pattern that finds the part of a name that changes. */
  pattern,
  /** What that part becomes; `$1` is the pattern's first group. */
  replacement: z.string().default('*'),
  /** Applies the rule to this label, which may be `component`, `container` or `node_group`, and not to pod and node names. */
  label: z.string().optional(),
  /** Says that the pattern matches a node's whole name, and names its group. No later rule applies. */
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
  /** One with a built-in name overrides that SLO, and keeps the keys that it leaves out. */
  name: text,
  ...selectorShape,
  /** The worst value that meets it. */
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
  /** How little evidence a change needs. */
  sensitivity: anyCase(SENSITIVITIES).optional(),
  /** The smallest change that counts, such as `5%` or `0.05`. It is 1% for changes and 5% for checks. */
  minSize: z.preprocess(reporting(readSize), z.number().min(0)).optional(),
};
export type Detection = z.output<z.ZodObject<typeof detectionShape>>;

const acceptedSchema = z.strictObject({
  ...selectorShape,
  /** The first run of the accepted level: the baseline starts here. */
  run: text,
  /** Shown with the accepted change. */
  reason: z.string().optional(),
});

/** One that is shown as a link, and so must hold no secret. */
export const webAddress = z
  .string()
  .regex(/^https?:\/\//, 'Expected an http:// or https:// address')
  .overwrite(maskText);

/** What the data source, the command line and `serve` share, under the same keys. */
export const settingsShape = {
  /** Short names for jobs. */
  aliases: z.array(aliasSchema).default([]),
  /** Your own rules for the names of pods and nodes. */
  namingRules: z.array(namingRuleSchema).default([]),
  /** Expressions that turn a harness's own JSON into results. */
  readers: z.array(readerSchema).default([]),
  /** Keys of runs' metadata that become labels of their series. */
  splitBy: textList,
  /** Further or changed limits. The first that selects a series applies. */
  slos: z.array(sloSchema).default([]),
  /** What counts as a change. */
  detection: z.strictObject(detectionShape).default({}),
  /** Ids of runs to leave out everywhere. Quote them, since they are too long for a number. */
  excludedRuns: textList,
  /** Changes that are wanted. */
  accepted: z.array(acceptedSchema).default([]),
  /** A run's page, with `{job}` and `{run}` in it, where the run's record does not give it. */
  runUrl: webAddress.optional(),
  /** The repository of runs' commits. Defaults to the one on GitHub that the run names. */
  repoUrl: webAddress.optional(),
};
export const settingsSchema = z.object(settingsShape);
export type Settings = z.output<typeof settingsSchema>;
