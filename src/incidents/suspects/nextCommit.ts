/**
 * Which commit to run next, to find the first bad one with the CI that people have.
 *
 * Plain halving needs ⌈log₂ n⌉ runs for n commits. The search may take one more, and spends what it has to spare on
 * the likeliest candidates: it splits the range where their weight is even, as far as either part can still be halved
 * down to one commit in the runs that remain.
 */
import { least, range, sum } from 'd3-array';
import { isChange } from '../../model/finding';
import type { Candidate, NextCommit, Repository } from '../../model/repository';
import type { Incident } from '../incident';

const halvings = (commits: number) => Math.ceil(Math.log2(commits));

/** `commits` are those of the incident's range, oldest first. Nothing where one is left, or no one commit is to blame. */
export async function nextCommit(
  { members: [headline], candidates }: Incident,
  commits: string[],
  repository: Repository
): Promise<NextCommit | undefined> {
  if (commits.length < 2 || (isChange(headline) && headline.shape === 'drift')) {
    return undefined;
  }
  const runsLeft = halvings(commits.length);
  // A run inside the range is one that could not tell the two levels apart.
  const unsure = commits.slice(0, -1).filter((commit) => headline.suspects.unsure.some((id) => commit.startsWith(id)));
  if (unsure.length > 0) {
    return { commit: unsure[unsure.length >> 1], runsLeft, isRepeat: true };
  }
  const { bisection } = isChange(headline) ? headline : {};
  const atFirst = bisection ? await repository.countBetween(bisection.after, bisection.upTo) : commits.length;
  const budget = Math.max(runsLeft, halvings(atFirst) + 1 - (bisection?.probes ?? 0));
  const weights = commits.map((commit) => weightOf(commit, candidates));
  const needs = (left: number) => 1 + halvings(Math.max(left, commits.length - left));
  const allowed = range(1, commits.length).filter((left) => needs(left) <= budget);
  const left = least(allowed, (count) => Math.abs(2 * sum(weights.slice(0, count)) - sum(weights))) ?? 1;
  return { commit: commits[left - 1], runsLeft: needs(left), isRepeat: false };
}

/**
 * Each commit weighs 1. The first candidate gets the weight of the whole range on top, and each next one half as much,
 * unless its reason is no better than that of the middle candidate.
 */
function weightOf(commit: string, candidates: Candidate[]): number {
  const rank = candidates.findIndex((candidate) => candidate.commit === commit);
  const middling = candidates[candidates.length >> 1];
  return (
    1 + (rank < candidates.length >> 1 && candidates[rank].why !== middling.why ? candidates.length / 2 ** rank : 0)
  );
}
