/** Where an incident's cause lies. Each member has a range, and jobs that run at different hours narrow each other's. */
import { greatest, least, rollups, sort, sum } from 'd3-array';
import { isChange, type Finding } from '../../model/finding';
import type { CommitRange } from '../../model/repository';
import { orderOf } from '../../model/run';
import type { Settings } from '../../model/settings';
import { commitRangeLink } from '../../series/links';
import { measurementOf } from '../group';
import type { Incident } from '../incident';

/** The first of `members` is the incident's headline. */
export function sharedRange(members: Finding[], settings: Settings): Pick<Incident, 'range' | 'since' | 'differences'> {
  const [headline] = members;
  // A drift's causes are spread over its length, so other members do not narrow it, and no one difference explains it.
  if (isChange(headline) && headline.shape === 'drift') {
    return { range: narrowed([headline], headline, settings), since: headline.firstRun.start, differences: [] };
  }
  const steps = bestPlacedFirst(members.filter((member) => !isChange(member) || member.shape === 'step'));
  // Something else that moved in another job may have another cause, which only fell into the same gap between runs.
  const mayNarrow = (member: Finding) =>
    member.job === headline.job || measurementOf(member) === measurementOf(headline);
  const range = narrowed(steps.filter(mayNarrow), headline, settings);
  const jobs = [...new Set(steps.map(({ job }) => job))].sort();
  const differencesIn = (job: string) => steps.find((member) => member.job === job)?.suspects.differences ?? [];
  const differences = jobs.flatMap((job) => differencesIn(job).map((difference) => ({ job, ...difference })));
  return { range, since: Math.min(range.bad.start, headline.firstRun.start), differences };
}

const goodOf = ({ suspects }: Finding) => orderOf(suspects.good);
const badOf = ({ suspects }: Finding) => orderOf(suspects.bad);

/**
 * Those whose range most others share, and among them the narrowest, so that one straggler does not place the incident.
 * Only the headline's own range counts: a commit that landed after it moved cannot have moved it.
 */
function bestPlacedFirst(members: Finding[]): Finding[] {
  const [headline] = members;
  const counts = rollups(members, ({ length }) => length, goodOf, badOf);
  const support = (at: number) =>
    sum(counts, ([good, ends]) => sum(ends, ([bad, count]) => (good < at && at <= bad ? count : 0)));
  const moved = orderOf(headline.firstRun);
  const moments = members.map(badOf).filter((at) => goodOf(headline) < at && at <= moved);
  const moment = greatest(new Set([...moments, moved]), support) ?? moved;
  const sharing = members.filter(
    (member) => member === headline || (goodOf(member) < moment && moment <= badOf(member))
  );
  return sort(sharing, (member) => badOf(member) - goodOf(member));
}

/** Commits are ordered by the runs that tested them, so only jobs on one line of releases narrow each other's range. */
function narrowed(members: Finding[], headline: Finding, settings: Settings): CommitRange {
  const lineOf = ({ firstRun }: Finding) => /^v?\d+\.\d+/.exec(firstRun.version ?? '')?.[0];
  const hasCommits = ({ suspects }: Finding) => Boolean(suspects.good.commit && suspects.bad.commit);
  const alike = members.filter(
    (member) => lineOf(member) === lineOf(headline) && (hasCommits(member) || !hasCommits(headline))
  );
  const { good } = (greatest(alike, goodOf) ?? headline).suspects;
  const { bad } = (least(alike, badOf) ?? headline).suspects;
  const link = good.commit === bad.commit ? undefined : commitRangeLink(good, bad, settings);
  return { good, bad, afterCommit: good.commit, upToCommit: bad.commit, inferred: false, link };
}
