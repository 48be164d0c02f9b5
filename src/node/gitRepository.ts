/** A local clone, bare or not. What runs and commits say is data: nothing of it reaches git but hexadecimal ids, and a typed ref is never an option. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf, UserError } from '../model/problems';
import type { BranchPoint, Commit, ReleaseTag, Repository } from '../model/repository';
import { DAY_MS, MIB } from '../model/units';
import { touchedFunctions } from './touchedFunctions';

/** Commits of one range that are ranked, and that have their diffs read. More make an answer slow, and say less. */
const MOST = { commits: 3_000, withDiffs: 300 };
/** A clone with no commit for so long before a run has more likely not been fetched than been left alone. */
const STALE_MS = 30 * DAY_MS;
/** Copies of other projects' code mention everything. */
const OWN_CODE = [':(top)', ':(top,exclude,glob)**/vendor/**', ':(top,exclude,glob)**/node_modules/**'];
/** A clone's own config must not run programs, nor a partial clone fetch. */
const LOG = [
  'log',
  '--first-parent',
  '-m',
  '--reverse',
  '--no-ext-diff',
  '--no-textconv',
  '--no-show-signature',
  '--no-renames',
  '--no-color',
];
const ENVIRONMENT = {
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
};

const COMMIT_ID = /^[\da-f]{7,64}$/i;

export async function openRepository(directory: string): Promise<Repository> {
  const git = (...args: string[]) => gitReading('', ...args);

  async function gitReading(input: string, ...args: string[]): Promise<string> {
    try {
      const options = { maxBuffer: 128 * MIB, env: { ...process.env, ...ENVIRONMENT } };
      const running = promisify(execFile)('git', ['-C', directory, '-c', 'core.quotePath=false', ...args], options);
      // Where git fails it does not read its input, and its own message says why.
      running.child.stdin?.on('error', () => undefined).end(input);
      return (await running).stdout;
    } catch (error) {
      const cause = (error as { stderr?: string }).stderr?.split('\n')[0] || messageOf(error);
      throw new UserError(`git cannot read ${directory}: ${cause}`);
    }
  }

  async function resolve(commit: string): Promise<string> {
    const found = COMMIT_ID.test(commit) && (await git('rev-parse', '--verify', `${commit}^{commit}`).catch(() => ''));
    if (!found) {
      throw new UserError(`${directory} has no commit "${commit}". Fetch it, or give the repository that was tested.`);
    }
    return found.trim();
  }

  const rangeOf = async (after: string, upTo: string) => `${await resolve(after)}..${await resolve(upTo)}`;
  const countIn = async (range: string) => Number(await git('rev-list', '--count', '--first-parent', range, '--'));

  async function branchPoint(ref: string): Promise<BranchPoint | undefined> {
    const tip = await git('rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`).catch(() => undefined);
    if (tip === undefined) {
      return undefined;
    }
    const commit = (await git('merge-base', tip.trim(), 'HEAD')).trim();
    const later = await git('log', '--first-parent', '--no-show-signature', '--format=%ct', `${commit}..HEAD`, '--');
    return { commit, until: 1000 * Number(later.trim().split('\n').at(-1)) || Date.now() };
  }

  const newest = 1000 * Number(await git('log', '-1', '--no-show-signature', '--format=%ct', 'HEAD', '--'));
  const origin = await git('config', '--get', 'remote.origin.url').catch(() => '');
  return {
    name: /github\.com[:/]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?\s*$/.exec(origin)?.[1],
    endsAt: newest,
    async commitAt(time) {
      const moment = new Date(time).toISOString();
      const commit = (await git('rev-list', '-1', '--first-parent', `--before=${moment}`, 'HEAD', '--')).trim();
      if (commit === '' || time > newest + STALE_MS) {
        throw new UserError(`The history in ${directory} does not reach ${moment.slice(0, 10)}. Pull more of it.`);
      }
      return commit;
    },
    branchPoint,
    async releaseTags(most) {
      const tags = (await git('tag', '--list', '--sort=-version:refname')).split('\n');
      const marks: ReleaseTag[] = [];
      for (const name of tags.filter((tag) => /^v?\d+\.\d+(\.0)?$/.test(tag)).slice(0, most)) {
        const point = await branchPoint(`refs/tags/${name}`).catch(() => undefined);
        marks.push(...(point ? [{ name, time: point.until }] : []));
      }
      return marks;
    },
    async ancestry(commits) {
      const asked = [...new Set(commits)].filter((commit) => COMMIT_ID.test(commit));
      const lines = (await gitReading(asked.join('\n'), 'cat-file', '--batch-check')).split('\n');
      const found = asked.map((commit, index) => [commit, ...lines[index].split(' ')]);
      const ids = new Map(found.flatMap(([commit, id, type]) => (type === 'commit' ? [[commit, id]] : [])));
      const walk = await gitReading([...ids.values()].join('\n'), 'rev-list', '--topo-order', '--parents', '--stdin');
      const graph = walk.split('\n').map((line) => line.split(' '));
      return { ids, graph: graph.flatMap(([commit, ...parents]) => (commit ? { commit, parents } : [])) };
    },
    countBetween: async (after, upTo) => countIn(await rangeOf(after, upTo)),
    async commitsBetween(after, upTo) {
      const range = await rangeOf(after, upTo);
      const count = await countIn(range);
      if (count > MOST.commits) {
        throw new UserError(`Its range has ${count} commits, and at most ${MOST.commits} are ranked.`);
      }
      const listing = await git(...LOG, '--format=%x00%H%x00%B%x00', '--name-only', range, '--');
      // A partial clone has no file contents; titles and paths still rank.
      const patches =
        count > MOST.withDiffs
          ? ''
          : await git(...LOG, '--format=%x00%H%x00', '-U0', range, '--', ...OWN_CODE).catch(() => '');
      const diffs = new Map(
        [...patches.matchAll(/\0([\da-f]+)\0([^\0]*)/g)].map(([, commit, patch]) => [commit, patch])
      );
      return [...listing.matchAll(/\0([\da-f]+)\0([^\0]*)\0([^\0]*)/g)].map(([, commit, message, paths]) => ({
        commit,
        ...pullRequestOf(message),
        paths: paths.split('\n').filter(Boolean),
        diff: (diffs.get(commit)?.match(/^[+-](?![+-]{2} ).*/gm) ?? []).join('\n'),
        functions: touchedFunctions(diffs.get(commit) ?? ''),
      }));
    },
  };
}

/** GitHub and GitLab put a merge's title below their own first line, and a squashed commit's number after its title. */
function pullRequestOf(message: string): Pick<Commit, 'pr' | 'title'> {
  const [subject = '', ...body] = message
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const merged = /^Merge pull request #(\d+)/.exec(subject) ?? /^See merge request \S*!(\d+)$/.exec(body.at(-1) ?? '');
  const squashed = /^(.*?) \(#(\d+)\)$/.exec(subject);
  if (merged) {
    return { pr: Number(merged[1]), title: subject.startsWith('Merge ') ? (body[0] ?? subject) : subject };
  }
  return { pr: squashed ? Number(squashed[2]) : null, title: squashed?.[1] ?? subject };
}
