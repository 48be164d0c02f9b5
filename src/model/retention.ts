import { max } from 'd3-array';
import * as z from 'zod';
import { parseTime } from './parseTime';
import { UserError } from './problems';
import { parseDuration } from './units';
import { reporting } from './validate';

/** What was dropped on purpose, and must not come back. Times are compared with a run's start. */
export const prunedSchema = z.object({
  before: z.number().optional(),
  rawBefore: z.number().optional(),
});
export type Pruned = z.output<typeof prunedSchema>;

export function laterOf(a: Pruned = {}, b: Pruned = {}): Pruned {
  return { before: max([a, b], ({ before }) => before), rawBefore: max([a, b], ({ rawBefore }) => rawBefore) };
}

/** Whoever writes `6m` for an age mostly means months, and six minutes would delete everything. `1h30m` is clear. */
function unambiguous(typed: string): string {
  if (/^(now ?-)?[^h]*\d ?m/i.test(typed.trim())) {
    throw new UserError(
      `In "${typed}", m would mean minutes, so nothing is deleted. Write months as days or weeks, such as 180d or 26w, and minutes as 0h30m.`
    );
  }
  return typed;
}

/** A time before which things are deleted. */
export const parseCutoff = (typed: string) => parseTime(unambiguous(typed), 'start');

const age = z
  .string()
  .transform(reporting((typed: string) => parseDuration(unambiguous(typed))))
  .refine((seconds): seconds is number => Boolean(seconds), 'Expected a duration such as 90d or 52w');

/** How long an index keeps things, in seconds from a run's start. What has no limit is kept for ever. */
export const retentionSchema = z.strictObject({
  /** The age, such as `90d`, at which a run loses its raw rows. */
  raw: age.optional(),
  /** The age at which a run is dropped. */
  runs: age.optional(),
});
export type Retention = z.output<typeof retentionSchema>;

export function cutoffsOf({ raw, runs }: Retention = {}): Pruned {
  const ago = (seconds: number | undefined) => seconds && Math.round(Date.now() - seconds * 1000);
  return { before: ago(runs), rawBefore: ago(raw) };
}
