import * as z from 'zod';
import { FOLDS } from './series';

const DESCHEDULER_VIEWS = ['series', 'table', 'verdicts', 'runs', 'comparison', 'evictions'] as const;

export const NODE_FOLDINGS = ['node', 'nodeGroup', 'all'] as const;
export type NodeFolding = (typeof NODE_FOLDINGS)[number];

/** Text, so that it can hold a variable. It is read as a number when the query runs. */
const constant = z.union([z.string(), z.number().transform(String)]).default('');

/** Constants to try beside today's. An empty one keeps today's value. */
const whatIfSchema = z.object({
  quantile: constant,
  window: constant,
  penalty: constant,
  cooldown: constant,
});
export type WhatIf = z.output<typeof whatIfSchema>;

/** The `descheduler` section of a saved query. */
export const deschedulerOptionsSchema = z.object({
  stage: z.string().default('score'),
  view: z.enum(DESCHEDULER_VIEWS).default('series'),
  /** What one line or row stands for. The query's `across` folds its nodes. */
  by: z.enum(NODE_FOLDINGS).default('node'),
  /** The preset that verdicts follow. */
  thresholds: z.string().default('AsymmetricLow'),
  /** Draws the two threshold lines with a time series. */
  lines: z.boolean().default(false),
  /** Folds the values between a run's start and end into one. */
  overRun: z.enum(FOLDS).default('mean'),
  /** The time between a comparison's two periods. Empty is the middle of the time range. */
  changedAt: z.string().default(''),
  whatIf: whatIfSchema.prefault({}),
});
export type DeschedulerOptions = z.output<typeof deschedulerOptionsSchema>;
