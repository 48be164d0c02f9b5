/** Values as people type them, alike in flags and in files: in quotes, in any letter case, or as a percentage. */
import * as z from 'zod';

export const anyCase = <const Choice extends string>(choices: readonly [Choice, ...Choice[]]) =>
  z.preprocess((given: Choice) => {
    const typed = String(given).trim().toLowerCase();
    return choices.find((choice) => choice.toLowerCase() === typed) ?? given;
  }, z.enum(choices));

const DECIMAL = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;

export const typedNumber = (schema: z.ZodNumber = z.number()) =>
  z.preprocess(
    (given: number | string) => (typeof given === 'string' && DECIMAL.test(given) ? Number(given) : given),
    schema
  );

export const typedBoolean = z.union([z.boolean(), z.stringbool()], 'Expected true or false');

/** `5%` or `0.05`. A bare `5` is refused, since it is more likely 5% than 500%. */
export const typedFraction = z
  .union([z.string(), z.number()])
  .transform((given) => String(given).trim())
  .refine(
    (text) => /^\d*\.?\d+\s*%?$/.test(text) && !(+text > 1),
    'Give a percentage such as 5%, or a fraction up to 1 such as 0.05'
  )
  .transform((text) => parseFloat(text) / (text.endsWith('%') ? 100 : 1));
