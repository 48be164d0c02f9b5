/** Applies people's decisions to a check: a regression that is known or accepted on the base fails no pull request. */
import { directionOf } from '../analysis/tracking/recovery';
import { assess, decisionsOf } from '../incidents/assess';
import { compileAcceptedRuns } from '../incidents/decide/match';
import type { Member } from '../incidents/incident';
import { isChange, type Change } from '../model/finding';
import { orderOf } from '../model/run';
import type { Engine } from '../series/engine';
import { isSameSeries } from '../series/series';
import type { Sides } from './loadPairs';
import type { CheckRow } from './rows';

const blocksPass = ({ verdict }: CheckRow) => verdict === 'worse' || verdict === 'undecided';

export async function withDecisions(engine: Engine, rows: CheckRow[], sides: Sides): Promise<CheckRow[]> {
  const acceptedRunsOf = compileAcceptedRuns(engine.settings);
  // Incidents are worked out only where a decision could change something.
  const decided = rows.some(blocksPass) ? await decidedFindings(engine, sides) : [];
  return rows.map((row): CheckRow => {
    const { members, next } = row.series;
    const acceptance = acceptedRunsOf(members).find(({ run }) => next.runs.some(({ id }) => id === run));
    if (acceptance && row.verdict !== 'better') {
      return { ...row, verdict: 'same', reason: ['accepted', acceptance.note].filter(Boolean).join(': ') };
    }
    const known = blocksPass(row) && decided.find((finding) => isSameSeries(finding, row) && explains(finding, row));
    if (!known) {
      return row;
    }
    const { status, incident } = known;
    return { ...row, verdict: 'same', incident, reason: `${status} on the base, as ${incident}` };
  });
}

async function decidedFindings(engine: Engine, { selection: { query, context }, baseRuns }: Sides): Promise<Member[]> {
  if (baseRuns.length === 0 || (await decisionsOf(engine, context)).length === 0) {
    return [];
  }
  const { changes, presences } = await assess(engine, { ...query, detection: {} }, context);
  // Once the series has improved again, even in part, to go back to the decided level is a new regression.
  const hasImproved = (change: Change) =>
    changes.some(
      (later) =>
        isSameSeries(later, change) &&
        !later.isReturn &&
        directionOf(later) !== directionOf(change) &&
        orderOf(later.firstRun) > orderOf(change.firstRun)
    );
  const regressions = changes.filter((change) => change.verdict !== 'improvement' && !hasImproved(change));
  return [...regressions, ...presences].filter(({ status }) => ['known', 'accepted'].includes(status));
}

/** A row that is no worse than a regression that people have already decided on is that regression, and no new one. */
function explains(change: Member, row: CheckRow): boolean {
  if (!isChange(change)) {
    return change.kind === 'vanished' && row.new.n === 0;
  }
  const { standing } = row.series;
  const slack = 'toTest' in standing ? standing.toTest.minSize * Math.abs(change.after) : 0;
  const direction = directionOf(change);
  const beyond = direction * ((row.new.center ?? NaN) - change.after);
  return direction === Math.sign(row.delta ?? 1) && beyond <= slack;
}
