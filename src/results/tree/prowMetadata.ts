/** Reads `started.json` and `finished.json`, as written by Prow's pod utilities, its reporter or the old bootstrap. */
import * as z from 'zod';
import type { RunResult } from '../../model/run';
import type { RunFacts } from './runRecord';

/** Every field is a bonus: one of an odd type costs only itself. */
const bonus = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

const LAST_SECOND = 1e11;

export const prowFileSchema = z.object({
  timestamp: bonus(z.coerce.number().positive().max(LAST_SECOND)),
  passed: bonus(z.boolean()),
  result: bonus(z.string()),
  pull: bonus(z.string()),
  revision: bonus(z.string()),
  version: bonus(z.string()),
  'job-version': bonus(z.string()),
  'repo-version': bonus(z.string()),
  'repo-commit': bonus(z.string()),
  repos: bonus(z.record(z.string(), z.string())),
  metadata: bonus(z.record(z.string(), z.unknown())),
});
export type ProwFile = z.output<typeof prowFileSchema>;

const COMMIT = /^[0-9a-f]{7,40}$/;
const VERSION = /^v?\d+\.\d+/;

export function prowFacts(started: ProwFile | undefined, finished: ProwFile | undefined): Partial<RunFacts> {
  const { metadata: startedMetadata, timestamp: startSeconds, ...atStart } = started ?? {};
  const { metadata: finishedMetadata, timestamp: endSeconds, passed, result, ...atEnd } = finished ?? {};
  const recorded = new Map(flatten({ ...atStart, ...atEnd, ...startedMetadata, ...finishedMetadata }));
  const firstLike = (shape: RegExp, keys: string[]) =>
    keys.map((key) => recorded.get(key) ?? '').find((value) => shape.test(value));

  const repos = Object.entries(started?.repos ?? {});
  const version = firstLike(VERSION, ['job-version', 'version', 'revision', 'repo-version']);
  const commit =
    firstLike(COMMIT, ['repo-commit', 'repo-version', 'revision']) ??
    /\+([0-9a-f]{7,40})/.exec(version ?? '')?.[1] ??
    repos.map(([, refs]) => /:([0-9a-f]{40})/.exec(refs)?.[1]).find(Boolean);
  return {
    start: startSeconds && Math.round(startSeconds * 1000),
    end: endSeconds && Math.round(endSeconds * 1000),
    result: endSeconds === undefined ? started && 'running' : resultOf(passed, result?.toLowerCase()),
    commit,
    repo: repoOf(repos, commit),
    version,
    metadata: Object.fromEntries(recorded),
  };
}

function resultOf(passed: boolean | undefined, result: string | undefined): RunResult {
  if (passed ?? result === 'success') {
    return 'success';
  }
  if (result === 'aborted') {
    return 'aborted';
  }
  return passed === false || result === 'failure' || result === 'error' ? 'failure' : 'unknown';
}

/** A job may check out several repositories, and Prow does not say which of them `repo-commit` is in. */
function repoOf(repos: Array<[name: string, refs: string]>, commit: string | undefined): string | undefined {
  const named = repos.map(([name, refs]) => ({ name: name.replace(/^k8s\.io\//, 'kubernetes/'), refs }));
  const holder = named.find(({ refs }) => commit !== undefined && refs.includes(commit));
  return (holder ?? named.find(({ name }) => name === 'kubernetes/kubernetes') ?? named.at(0))?.name;
}

function flatten(fields: object, prefix = ''): Array<[string, string]> {
  return Object.entries(fields).flatMap(([key, value]): Array<[string, string]> => {
    if (value === null || value === undefined) {
      return [];
    }
    return typeof value === 'object' ? flatten(value, `${prefix}${key}.`) : [[prefix + key, String(value)]];
  });
}
