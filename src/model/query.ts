/**
 * The saved query. Every kind shares one selection, so that switching a panel's kind keeps it; what only one kind
 * needs sits in a section of its own. An empty list means all. Any text may hold a dashboard variable.
 */
import * as z from 'zod';
import { deschedulerOptionsSchema } from './deschedulerOptions';
import { filterSchema, textList } from './filter';
import { UserError } from './problems';
import { FOLDS } from './series';
import { detectionShape } from './settings';
import { validate } from './validate';

export const SCHEMA_VERSION = 1;

const filters = z.array(filterSchema).default([]);

const runSelectionSchema = z.object({
  /** Only the newest so many. */
  last: z.int().positive().optional(),
  /** On `id`, `result`, `version`, `commit` or any metadata key. */
  filters,
  /** Run ids. */
  exclude: textList,
});
export type RunSelection = z.output<typeof runSelectionSchema>;

export const CENTERS = ['median', 'mean', 'min', 'max'] as const;

const runGroupingSchema = z.object({
  /** `day`, `week`, `commit`, `version`, `result` or a metadata key. Empty keeps each run apart. */
  by: z.string().default(''),
  center: z.enum(CENTERS).default('median'),
});
export type RunGrouping = z.output<typeof runGroupingSchema>;

const sideSchema = runSelectionSchema.extend({
  /** In place of the query's jobs. */
  jobs: textList,
  /** In place of the dashboard's range: a date, or Grafana's `now-7d`. */
  from: z.string().optional(),
  to: z.string().optional(),
  /** Leaves out the newest so many before `last` counts, as in "the ten runs before these ten". */
  skip: z.int().min(0).default(0),
});
export type Side = z.output<typeof sideSchema>;

const comparisonSchema = z.object({
  base: sideSchema.prefault({}),
  new: sideSchema.prefault({}),
  /** In a panel, ends the base side and starts the new one. Empty is the middle of the time range. */
  changedAt: z.string().optional(),
  /** Benjamini-Hochberg, against false findings among many rows. */
  correct: z.boolean().default(true),
});

export const CHOICES = [
  'jobs',
  'metrics',
  'profiles',
  'nodeGroups',
  'stats',
  'labels',
  'labelValues',
  'runKeys',
  'runValues',
] as const;
export type Choice = (typeof CHOICES)[number];

/** What a variable lists. */
const choicesSchema = z.object({
  of: z.enum(CHOICES).default('jobs'),
  /** The label or run key whose values are wanted, or `*` for whole series. */
  key: z.string().default(''),
  /** Takes node groups from the cluster that Prometheus scrapes, and not from results. */
  live: z.boolean().optional(),
  /** Puts `v1.10` before `v1.9`. Grafana 13 drops a variable's own natural sort when it converts a dashboard. */
  descending: z.boolean().optional(),
});

export const LAYOUTS = ['full', 'brief', 'summary'] as const;
export type Layout = (typeof LAYOUTS)[number];

export const MARKS = ['all', 'failures', 'versions'] as const;

export const INCIDENT_PARTS = [
  'list',
  'step',
  'chart',
  'members',
  'suspects',
  'decision',
  'explanation',
  'spread',
  'functions',
  'flame',
] as const;

const incidentsSchema = z.object({
  /** Only this one, however old. Every part but the list needs it. */
  id: z.string().default(''),
  part: z.enum(INCIDENT_PARTS).default('list'),
  statuses: textList,
});

export const OVERLAYS = ['levels', 'slo'] as const;

const querySchema = z.object({
  schemaVersion: z.literal(SCHEMA_VERSION).default(SCHEMA_VERSION),
  /** `trend`, `runs`, `names`, `changes`, `compare`, `slo`, `descheduler`, or `choices` for a variable. */
  kind: z.string().default('trend'),
  jobs: textList,
  metrics: textList,
  stats: textList,
  filters,
  nodeGroups: textList,
  across: z.enum(FOLDS).default('max'),
  /** Keeps just these labels, and folds together whatever then looks alike. */
  groupBy: textList,
  /** A series' display name, with `{{label}}` placeholders. */
  legend: z.string().default(''),
  runs: runSelectionSchema.prefault({}),
  runGrouping: runGroupingSchema.prefault({}),
  /** Drawn over a trend. */
  overlays: z.array(z.enum(OVERLAYS)).default([]),
  /** Of a panel: every column; the few that fit a laptop's screen; or one number or line. */
  layout: z.enum(LAYOUTS).default('full'),
  /** Which runs an annotation marks. */
  marks: z.enum(MARKS).default('all'),
  detection: z.object(detectionShape).default({}),
  comparison: comparisonSchema.prefault({}),
  incidents: incidentsSchema.prefault({}),
  /** Ids. Several runs of a side are merged, and none means the newest, or no base. */
  profile: z.object({ runs: textList, baseRuns: textList }).prefault({}),
  descheduler: deschedulerOptionsSchema.prefault({}),
  choices: choicesSchema.prefault({}),
});
export type Query = z.output<typeof querySchema>;
/** A query with its defaults left out. */
export type QueryInput = z.input<typeof querySchema>;

/** The one way from anything saved, by any release, to a current query. Absent fields take their defaults. */
export function migrateQuery(saved: unknown): Query {
  const { schemaVersion } = validate(z.object({ schemaVersion: z.int().default(1) }), saved, 'The saved query');
  if (schemaVersion > SCHEMA_VERSION) {
    throw new UserError(`This query was saved by a newer Perf Trends (schema ${schemaVersion}). Upgrade the plugin.`);
  }
  return validate(querySchema, saved, 'The saved query');
}
