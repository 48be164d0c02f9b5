import * as z from 'zod';
import { messageOf, UserError } from './problems';

/** Checks outside data once, on the way in. `subject` opens the message: "The saved query". */
export function validate<Schema extends z.ZodType>(schema: Schema, data: unknown, subject: string): z.output<Schema> {
  const parsed = schema.safeParse(data);
  if (parsed.success) {
    return parsed.data;
  }
  const causes = parsed.error.issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
  throw new UserError(`${subject} is not valid. ${causes.join('; ')}.`);
}

/** Turns what `read` throws into an issue at the field's path. */
export function reporting<Given, Read>(read: (given: Given) => Read) {
  return (given: Given, context: z.RefinementCtx): Read => {
    try {
      return read(given);
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error).replace(/\.$/, '') });
      return z.NEVER;
    }
  };
}
