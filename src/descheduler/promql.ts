import { formatDuration, RULE_INTERVAL_MS, TODAY, type Constants } from './constants';
import { withInputs, type Operand, type Stage } from './stages';

/** What a cluster's own rules offer to a query. */
export interface Recordings {
  /** How much of the time range has a rule for this stage. */
  coverageOf(stage: Stage): 'all' | 'some' | 'none';
  /** How long before each step of the query the rules were last evaluated. */
  lagMs: number;
}

/** A stage as a recording rule, which reads its inputs by their recorded names. */
export function recordingRuleOf(stage: Stage, constants = TODAY): string {
  const inputs = stage.inputs.map(({ record }) => stored(record, 0));
  return stage.formula(inputs, constants, (selector) => stored(selector, 0));
}

/** A stage as a query: recorded series wherever they hold under these constants, and formulas for the rest. */
export function queryOf(stage: Stage, constants: Constants, recordings: Recordings): string {
  const metric = (selector: string) => stored(selector, recordings.lagMs);

  function operandOf(wanted: Stage): Operand {
    // Drops what operators and federation add, such as `node` and external labels, so that operands match.
    const recorded = `max by (instance) (${wanted.record})`;
    const coverage = isChangedBy(wanted, constants) ? 'none' : recordings.coverageOf(wanted);
    if (coverage === 'all') {
      return { ...metric(wanted.record), now: recorded };
    }
    const computed = `(${wanted.formula(wanted.inputs.map(operandOf), constants, metric)})`;
    const now = coverage === 'some' ? `(${recorded} or ${computed})` : computed;
    return { now, last: (seconds) => `${now}[${formatDuration(seconds)}:${RULE_INTERVAL_MS / 1000}s]` };
  }

  return operandOf(stage).now;
}

export function isChangedBy(stage: Stage, constants: Constants): boolean {
  return withInputs([stage]).some((part) => recordingRuleOf(part, constants) !== recordingRuleOf(part));
}

/** The offset ends a window where the rule's own ended, so that both hold the same samples. */
function stored(selector: string, lagMs: number): Operand {
  const offset = lagMs > 0 ? ` offset ${lagMs}ms` : '';
  return { now: selector, last: (seconds) => `${selector}[${formatDuration(seconds)}]${offset}` };
}
