import { RE2JS } from 're2js';
import { LIMITS } from './limits';
import { messageOf, UserError } from './problems';

/** Compiles a user's regular expression. RE2 runs in linear time, so no pattern can freeze a page. */
export function compilePattern(pattern: string): RE2JS {
  if (pattern.length > LIMITS.patternLength) {
    throw new UserError(`A pattern may have ${LIMITS.patternLength} characters; this one has ${pattern.length}.`);
  }
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    throw new UserError(`"${pattern}" is not a valid RE2 pattern (${messageOf(error)}).`);
  }
}

/** The pattern that matches just this text. */
export function literalPattern(text: string): string {
  return RE2JS.quote(text);
}
