import * as z from 'zod';

/** The `descheduler` section of a saved query. */
export const deschedulerOptionsSchema = z.object({
  stage: z.string().default('score'),
});
