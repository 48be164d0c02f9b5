import * as z from 'zod';
import { parseDuration } from './units';
import type { Pruned } from '../results/index/format';

const age = z
  .string()
  .transform(parseDuration)
  .refine((seconds): seconds is number => Boolean(seconds), 'Expected a duration such as 90d or 52w');

/** How long an index keeps things, in seconds from a run's start. What has no limit is kept for ever. */
export const retentionSchema = z.strictObject({ raw: age.optional(), runs: age.optional() });
export type Retention = z.output<typeof retentionSchema>;

export function cutoffsOf({ raw, runs }: Retention = {}): Pruned {
  const ago = (seconds: number | undefined) => seconds && Math.round(Date.now() - seconds * 1000);
  return { before: ago(runs), rawBefore: ago(raw) };
}
