/** What people have decided, as it bears on a check. Which changes of the base are known or accepted is Decide's word. */
import { assess, decisionsOf } from '../incidents/assess';
import { compileAcceptedRuns } from '../incidents/decide/match';
import type { Member } from '../incidents/incident';
import type { Change } from '../model/finding';
import type { Engine } from '../series/engine';
import { isSameSeries } from '../series/series';
import type { Sides } from './loadPairs';
import type { CheckRow } from './rows';

const isAtStake = ({ verdict }: CheckRow) => verdict === 'worse' || verdict === 'undecided';

export async function withDecisions(engine: Engine, rows: CheckRow[], sides: Sides): Promise<CheckRow[]> {
  const acceptedRunsOf = compileAcceptedRuns(engine.settings);
  // Incidents are worked out only where a decision could change something.
  const decided = rows.some(isAtStake) ? await decidedChanges(engine, sides) : [];
  return rows.map((row): CheckRow => {
    const { members, next } = row.series;
    const acceptance = acceptedRunsOf(members).find(({ run }) => next.runs.some(({ id }) => id === run));
    if (acceptance && row.verdict !== 'better') {
      return { ...row, verdict: 'same', reason: ['accepted', acceptance.note].filter(Boolean).join(': ') };
    }
    const known = isAtStake(row) && decided.find((change) => explains(change, row));
    return known
      ? {
          ...row,
          verdict: 'same',
          incident: known.incident,
          reason: `${known.status} on the base, as ${known.incident}`,
        }
      : row;
  });
}

async function decidedChanges(
  engine: Engine,
  { selection: { query, context }, baseRuns }: Sides
): Promise<Array<Member<Change>>> {
  if (baseRuns.length === 0 || (await decisionsOf(engine, context)).length === 0) {
    return [];
  }
  const { changes } = await assess(engine, { ...query, detection: {} }, context);
  return changes.filter(({ status, verdict }) => ['known', 'accepted'].includes(status) && verdict !== 'improvement');
}

/** A row that is no worse than a regression that people have already decided on is that regression, and no new one. */
function explains(change: Change, row: CheckRow): boolean {
  const { standing } = row.series;
  const slack = 'toTest' in standing ? standing.toTest.minSize * Math.abs(change.after) : 0;
  const direction = Math.sign(change.after - change.before);
  const beyond = direction * ((row.new.center ?? NaN) - change.after);
  return isSameSeries(change, row) && direction === Math.sign(row.delta ?? 1) && beyond <= slack;
}
