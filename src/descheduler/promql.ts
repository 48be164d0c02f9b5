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
  return formulaOf(stage, inputs, constants, 0);
}

/** A stage's formula as one query: recorded inputs wherever they hold under these constants, and formulas for the rest. */
export function queryOf(stage: Stage, constants: Constants, recordings: Recordings): string {
  const inputs = stage.inputs.map((input): Operand => {
    const coverage = isChangedBy(input, constants) ? 'none' : recordings.coverageOf(input);
    if (coverage === 'all') {
      return { ...stored(input.record, recordings.lagMs), now: recordedOf(input) };
    }
    const computed = `(${queryOf(input, constants, recordings)})`;
    return evaluated(coverage === 'some' ? `(${recordedOf(input)} or ${computed})` : computed);
  });
  return formulaOf(stage, inputs, constants, recordings.lagMs);
}

/** Drops what operators and federation add, such as `node` and external labels, so that operands match. */
export function recordedOf({ record }: Stage): string {
  return `max by (instance) (${record})`;
}

/** None, or one. */
export function measurementOf(stage: Stage, constants: Constants, { lagMs }: Pick<Recordings, 'lagMs'>): string[] {
  return stage.measurement ? [stage.measurement(constants, (selector) => stored(selector, lagMs))] : [];
}

function formulaOf(stage: Stage, inputs: Operand[], constants: Constants, lagMs: number): string {
  return stage.formula([...inputs, ...measurementOf(stage, constants, { lagMs }).map(evaluated)], constants);
}

function evaluated(now: string): Operand {
  return { now, last: (seconds) => `${now}[${formatDuration(seconds)}:${RULE_INTERVAL_MS / 1000}s]` };
}

export function isChangedBy(stage: Stage, constants: Constants): boolean {
  return withInputs([stage]).some((part) => recordingRuleOf(part, constants) !== recordingRuleOf(part));
}

/** The offset ends a window where the rule's own ended, so that both hold the same samples. */
function stored(selector: string, lagMs: number): Operand {
  const offset = lagMs > 0 ? ` offset ${lagMs}ms` : '';
  return { now: selector, last: (seconds) => `${selector}[${formatDuration(seconds)}]${offset}` };
}
