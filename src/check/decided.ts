/** What people have decided, as it bears on a check: the `accepted` setting, and known or accepted incidents. */
import { positionOf } from '../incidents/accepted';
import type { Change } from '../incidents/change';
import { decisionsOf, judge } from '../incidents/judge';
import type { Run } from '../model/run';
import { compileSelector } from '../model/selector';
import type { Settings } from '../model/settings';
import type { Engine } from '../series/engine';
import { isSameSeries } from '../series/series';
import type { Pair, Sides } from './loadPairs';
import type { CheckRow } from './rows';

export function compileAcceptances({ accepted }: Settings) {
  const compiled = accepted.map((entry) => ({ entry, covers: compileSelector(entry) }));
  const entriesFor = ({ members }: Pair) =>
    compiled.flatMap(({ entry, covers }) => (members.every(covers) ? entry : []));
  return {
    /** The position of the earliest of `runs` that the baseline may rest on. */
    baselineSince: (pair: Pair, runs: Run[]) =>
      Math.max(0, ...entriesFor(pair).map(({ run }) => positionOf(run, runs))),
    /** The entry that accepts what a new run measured. */
    acceptanceOf: (pair: Pair) => entriesFor(pair).find(({ run }) => pair.next.runs.some(({ id }) => id === run)),
  };
}

const isAtStake = ({ verdict }: CheckRow) => verdict === 'worse' || verdict === 'undecided';

export async function withDecisions(engine: Engine, rows: CheckRow[], sides: Sides): Promise<CheckRow[]> {
  const { acceptanceOf } = compileAcceptances(engine.settings);
  // Incidents are worked out only where a decision could change something.
  const decided = rows.some(isAtStake) ? await decidedChanges(engine, sides) : [];
  return rows.map((row): CheckRow => {
    const acceptance = acceptanceOf(row.series);
    if (acceptance && row.verdict !== 'better') {
      return { ...row, verdict: 'same', reason: ['accepted', acceptance.reason].filter(Boolean).join(': ') };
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

async function decidedChanges(engine: Engine, { selection: { query, context }, baseRuns }: Sides): Promise<Change[]> {
  if (baseRuns.length === 0 || (await decisionsOf(engine, context)).length === 0) {
    return [];
  }
  const { changes } = await judge(engine, { ...query, detection: {} }, context);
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
