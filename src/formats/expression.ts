/** A user's JSONata, within bounds. The library is loaded by the first expression that is used. */
import type { Expression } from 'jsonata';
import pLimit from 'p-limit';
import { RE2JS } from 're2js';
import { messageOf, UserError } from '../model/problems';
import { field } from './fields';

/** Milliseconds, levels of evaluation and items of a list. Larger ones allow more, and freeze a page for longer. */
const BOUNDS = { timeout: 3_000, stack: 500, sequence: 1_000_000 };

/** What JSONata's codes for those bounds mean. */
const PAST_BOUNDS = new Map([
  ['D1011', `goes deeper than the limit of ${BOUNDS.stack} levels`],
  ['D2015', `makes a list past the limit of ${BOUNDS.sequence.toLocaleString('en-US')} items`],
]);
const TIMED_OUT = 'D1012';

/**
 * After two timeouts in a row an expression is refused for this long, so that a loop costs a query seconds and not
 * hours. Longer also holds back the files that it could read.
 */
const REST_MS = 30_000;

/** On a less busy machine the same file may be read in time. */
export class ExpressionTimeout extends UserError {}

/** Evaluations would share the thread, and so each other's time limit. */
const oneAtATime = pLimit(1);

/** `subject` opens the message: "The reader of k6". */
export async function parseExpression(source: string, subject: string): Promise<Expression> {
  const { default: jsonata } = await import(/* webpackChunkName: "jsonata" */ 'jsonata');
  try {
    return jsonata(source, { ...BOUNDS, RegexEngine: LinearRegExp as unknown as RegExpConstructor });
  } catch (error) {
    throw new UserError(`${subject} is not valid JSONata${causeOf(error)}.`);
  }
}

export function evaluator(source: string, subject: string): (json: unknown) => Promise<unknown> {
  const tooSlow = () => new ExpressionTimeout(`${subject} takes longer than the limit of ${BOUNDS.timeout / 1000} s.`);
  let timeouts = 0;
  let restsUntil = 0;
  return (json) =>
    oneAtATime(async () => {
      if (Date.now() < restsUntil) {
        throw tooSlow();
      }
      const expression = await parseExpression(source, subject);
      try {
        const result: unknown = await expression.evaluate(json);
        timeouts = 0;
        return result;
      } catch (error) {
        const code = String(field(error, 'code'));
        if (code === TIMED_OUT) {
          restsUntil = ++timeouts > 1 ? Date.now() + REST_MS : 0;
          throw tooSlow();
        }
        throw new UserError(`${subject} ${PAST_BOUNDS.get(code) ?? `failed${causeOf(error)}`}.`);
      }
    });
}

function causeOf(error: unknown): string {
  const position = field(error, 'position');
  return `${typeof position === 'number' ? ` at character ${position}` : ''}: ${messageOf(error).replace(/\.$/, '')}`;
}

/** As much of `RegExp` as JSONata uses, in linear time: its time limit cannot stop a match that backtracks. */
class LinearRegExp {
  lastIndex = 0;
  private readonly pattern: RE2JS;

  constructor({ source, ignoreCase, multiline }: RegExp) {
    this.pattern = RE2JS.compile(source, (ignoreCase ? RE2JS.CASE_INSENSITIVE : 0) | (multiline ? RE2JS.MULTILINE : 0));
  }

  exec(text: string) {
    const matcher = this.pattern.matcher(text);
    if (!matcher.find(this.lastIndex)) {
      return null;
    }
    this.lastIndex = matcher.end();
    const groups = Array.from({ length: matcher.groupCount() + 1 }, (_, group) => matcher.group(group) ?? undefined);
    return Object.assign(groups, { index: matcher.start() });
  }
}
