import { parseTime } from '../model/parseTime';
import { UserError } from '../model/problems';
import type { BranchPoint, Repository } from '../model/repository';
import { orderOf, type Run } from '../model/run';
import { suggest } from '../model/suggest';
import { DAY_MS } from '../model/units';
import { releaseOf } from '../series/runLabels';

/** What OLD and NEW mean: a git ref, a version that runs record, or a date. Each is a place in a job's history. */
export interface ReleasePoint {
  name: string;
  /** Of a git ref: where it leaves the branch that is tested. */
  commit?: string;
  /** Gives the position of the last run at that point, and -1 where the job has none near it. */
  lastRunIn(runs: Run[]): Promise<number>;
  /** Where it is a version, only these runs speak for it. */
  isOwn?(run: Run): boolean;
}

/** A run from longer before a point says too little of it. */
const FURTHEST_MS = 30 * DAY_MS;

function lastRunBy(time: number, runs: Run[]): number {
  const position = runs.findLastIndex((run) => orderOf(run) <= time);
  return position >= 0 && time - orderOf(runs[position]) <= FURTHEST_MS ? position : -1;
}

const bare = (version: string) => version.replace(/^v/i, '');

/** `allRuns` are those of every job, which tell a version from a date. */
export async function releasePoint(name: string, allRuns: Run[], repository?: Repository): Promise<ReleasePoint> {
  const branch = await repository?.branchPoint(name);
  if (repository && branch) {
    return { name, commit: branch.commit, lastRunIn: (runs) => lastRunUpTo(branch, runs, repository) };
  }
  const isOwn = ({ version = '' }: Run) => [version, releaseOf(version)].map(bare).includes(bare(name));
  if (name !== '' && allRuns.some(isOwn)) {
    return { name, isOwn, lastRunIn: async (runs) => runs.findLastIndex(isOwn) };
  }
  if (!/^(now|\d{4}-\d\d)/.test(name)) {
    const versions = [...new Set(allRuns.flatMap(({ version }) => (version ? releaseOf(version) : [])))];
    const hint = repository ? 'a ref of the clone' : 'a git ref, which needs --repo';
    throw new UserError(
      `"${name}" is no date, no version that the runs record, and not ${hint}. ${suggest(name, versions)}`.trim()
    );
  }
  const time = parseTime(name, 'end');
  return { name, lastRunIn: async (runs) => lastRunBy(time, runs) };
}

/** By ancestry where the runs record their commits, and otherwise by when the next commit landed. */
async function lastRunUpTo({ commit, until }: BranchPoint, runs: Run[], repository: Repository): Promise<number> {
  const { ids } = await repository.ancestry(runs.flatMap((run) => run.commit ?? []));
  if (ids.size === 0) {
    return lastRunBy(until, runs);
  }
  const ancestors = new Set((await repository.ancestry([commit])).graph.map((each) => each.commit));
  const position = runs.findLastIndex((run) => ancestors.has(ids.get(run.commit ?? '') ?? ''));
  const hasStopped = position === runs.length - 1 && until - runs[position].start > FURTHEST_MS;
  return hasStopped ? -1 : position;
}
