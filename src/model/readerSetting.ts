import * as z from 'zod';
import { text } from './filter';
import { LIMITS } from './limits';

/** One of the settings' `readers`, which turn a harness's own JSON into plain results. */
export const readerSchema = z.strictObject({
  /** A glob, matched against the end of a file's path. */
  files: z.string().trim().min(1).max(LIMITS.patternLength),
  /** The metric that the rows belong to. */
  metric: text.pipe(z.string().trim().min(1)),
  /** Gives rows of `name` and `value`. */
  jsonata: z.string().trim().min(1),
});
export type ReaderSetting = z.output<typeof readerSchema>;
