/** An incident as a person would say it: "VMI start-up p95 48 s → 61 s (+26%) and 2 more in 3 jobs". */
import { isChange, type Change, type Presence } from '../model/finding';
import { formatLevels, formatRoundDelta } from '../model/formatNumbers';
import { dayOf } from '../model/formatTime';
import type { RunRef } from '../model/run';
import type { Incident, Member } from './incident';
import { nameOf, subjectOf } from './seriesName';

/** What happened, without where. The figures are those of the first member, which is the headline. */
export function summaryOf(members: Member[]): string {
  const [headline] = members;
  const alike = members.filter(({ verdict, status }) => verdict === headline.verdict && status === headline.status);
  const others = new Set(alike.map(subjectOf)).size - 1;
  const what = `${nameOf(headline)} ${isChange(headline) ? moveText(headline) : presenceText(headline)}`;
  const said = others > 0 ? `${what} and ${others} more` : what;
  return headline.verdict === 'measurement' ? `Measurement changed: ${said}` : said;
}

/** `undone` is when the incident began that this one takes back. */
export function titleOf(summary: string, jobs: string[], undone?: number): string {
  const where = jobs.length > 1 ? `${jobs.length} jobs` : jobs[0];
  return `${summary} in ${where}${undone === undefined ? '' : `, ${undoingText(undone)}`}`;
}

export const undoingText = (since: number) => `undoing the change of ${dayOf(since)}`;

function moveText(change: Change): string {
  const { few } = change;
  const levels = levelsText(change) + (few ? ` on ${few.moved} of ${few.of} members` : '');
  return change.shape === 'drift' ? `drifted ${levels}` : levels;
}

/** A change's figures, as its title and its chart give them. */
export function levelsText(change: Pick<Change, 'before' | 'after' | 'delta' | 'unit'>): string {
  const { before, after, delta, unit } = change;
  const levels = formatLevels([before, after], unit).join(' → ');
  return delta === null ? levels : `${levels} (${formatRoundDelta(delta)})`;
}

function presenceText({ kind, isBroken }: Presence): string {
  if (!isBroken) {
    return kind;
  }
  return kind === 'vanished' ? 'reports only 0' : 'is now measured';
}

/** Names the runs' jobs where there are several, and their versions where no commit says what was tested. */
export function runsText({ range: { good, bad, upToCommit }, jobs, members }: Incident): string {
  const named = (side: 'good' | 'bad', { id, start, version }: RunRef) => {
    const owner = members.find(({ suspects }) => suspects[side].id === id && suspects[side].start === start);
    const tested = !upToCommit && version && good.version !== bad.version ? ` (${version})` : '';
    return (jobs.length > 1 && owner ? `${id} of ${owner.job}` : id) + tested;
  };
  return `after run ${named('good', good)}, up to run ${named('bad', bad)}`;
}
