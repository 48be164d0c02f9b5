/** Why a check that found nothing worse is still no pass. */
import { greatest, quantile } from 'd3-array';
import { areMostTooNoisy } from '../analysis/thresholds';
import type { Warning } from '../model/problems';
import { hasFailed, type Run } from '../model/run';
import { listSome } from '../model/suggest';

import type { CheckRow } from './rows';

const NUMBERS = ['no', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];

/** Lists what the user would have to supply for a verdict. An empty list means that the check passes. */
export function whatWouldSettle(rows: CheckRow[], baseRuns: Run[], newRuns: Run[], ofNew: Warning[]): string[] {
  const undecided = rows.filter(({ verdict }) => verdict === 'undecided');
  const missing = undecided.filter((row) => row.new.n === 0);
  const unsure = undecided.filter((row) => row.new.n > 0);
  const measured = rows.filter((row) => row.new.n > 0);
  const unread = ofNew.filter(({ code, file }) => code === undefined && file !== undefined);
  const metrics = listSome([...new Set(missing.map(({ metric }) => metric))]);
  // A later run that succeeds makes up for one that failed.
  const newest = greatest(newRuns, ({ start }) => start);
  const wants = [
    baseRuns.length === 0 && 'base runs with results',
    newest &&
      hasFailed(newest) &&
      `a run that succeeds, as ${newest.id} ${newest.result === 'failure' ? 'failed' : 'was aborted'}`,
    unread.length > 0 && `a readable ${listSome([...new Set(unread.flatMap(({ file }) => file ?? []))])}`,
    missing.length > 0 && `results for the ${missing.length} missing series of ${metrics}`,
    unsure.length > 0 && (runsToSettle(unsure, 1) || 'more runs on each side'),
    areMostTooNoisy(measured) &&
      `${(unsure.length === 0 && runsToSettle(measured, 0.5)) || 'steadier results'}, as most series are too noisy to show a doubling`,
  ].filter((want) => typeof want === 'string');
  return wants.length === 0 && rows.length === 0 ? ['new results that share a series with the base'] : wants;
}

/** What would settle this share of the rows, if the new results hold. Empty where no likely number of runs would. */
function runsToSettle(rows: CheckRow[], share: number): string {
  const enough = (noun: string, needOf: (row: CheckRow) => number | undefined) => {
    const needs = rows.map((row) => (['undecided', 'too-noisy'].includes(row.verdict) ? (needOf(row) ?? Infinity) : 0));
    const runs = Math.ceil(quantile(needs, share) ?? NaN);
    return Number.isFinite(runs) && runs > 0 ? `${NUMBERS[runs] ?? runs} more ${noun}${runs > 1 ? 's' : ''}` : [];
  };
  return [enough('run', (row) => row.moreRuns), enough('base run', (row) => row.moreBaseRuns)].flat().join(' or ');
}
