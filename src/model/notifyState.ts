/** What `notify` remembers between its runs. It is a stored format: a change raises the version, and reads the older ones. */
import * as z from 'zod';

export const notifyStateSchema = z.object({
  version: z.literal(1, 'Expected 1; a later release may have written it'),
  /** For each job, the start of its newest run when all that was due had been delivered. */
  toldUpTo: z.record(z.string(), z.number()),
  /** What was last said, under the id of each member of the incident. */
  told: z.record(z.string(), z.enum(['open', 'recovered'])),
});
export type NotifyState = z.output<typeof notifyStateSchema>;

export const emptyNotifyState = (): NotifyState => ({ version: 1, toldUpTo: {}, told: {} });
