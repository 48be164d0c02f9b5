/** Reads `started.json` and `finished.json`, as written by Prow's pod utilities, its reporter or the old bootstrap. */
import * as z from 'zod';
import { field, flatten, textOf } from '../../formats/fields';
import type { RunResult } from '../../model/run';
import type { RunFacts } from './runRecord';

/** No field is required, and one of an unexpected type is left out without spoiling the others. */
const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

const LAST_SECOND = 1e11;

export const prowFileSchema = z.object({
  timestamp: lenient(z.coerce.number().positive().max(LAST_SECOND)),
  passed: lenient(z.boolean()),
  result: lenient(z.string()),
  commit: lenient(z.string().min(1)),
  link: lenient(z.string().regex(/^https?:\/\//)),
  pull: lenient(z.string()),
  revision: lenient(z.string()),
  version: lenient(z.string()),
  'job-version': lenient(z.string()),
  'repo-version': lenient(z.string()),
  'repo-commit': lenient(z.string()),
  repos: lenient(z.record(z.string(), z.string())),
  metadata: lenient(z.record(z.string(), z.unknown())),
});
export type ProwFile = z.output<typeof prowFileSchema>;

const COMMIT = /^[0-9a-f]{7,40}$/;
const TOOLS = /^kubernetes\/(perf-tests|test-infra|kops|release)$/;
/** Kubernetes cuts a commit to 14 digits, where git's own habit is 7 to 12. */
const KUBERNETES_BUILD = /^v1\.\d+.*\+[0-9a-f]{14}\b/;
const VERSION = /^v?\d+\.\d+/;

/** `kubernetesVersion` is a version, or the address of a build that ends in one. */
export function kopsVersion(clusterYaml: string): string | undefined {
  const [, value = ''] = /^[ \t]*kubernetesVersion:[ \t]*["']?([^\s"']+)/m.exec(clusterYaml) ?? [];
  return value
    .replace(/%2B/gi, '+')
    .split('/')
    .findLast((part) => VERSION.test(part));
}

/** The buckets that prow.k8s.io shows. Nothing in another's address tells which Prow writes it. */
const KUBERNETES_BUCKET = /^gs:\/\/(kubernetes-ci-logs|kubernetes-jenkins)(\/|$)/;

export function kubernetesProwLink(address: string): string | undefined {
  const path = address.slice('gs://'.length).split('/').map(encodeURIComponent).join('/');
  return KUBERNETES_BUCKET.test(address) ? `https://prow.k8s.io/view/gs/${path}` : undefined;
}

export function linkOfProwJob(prowJob: unknown): string | undefined {
  return /^https?:\/\/\S+$/.exec(textOf(field(field(prowJob, 'status'), 'url')))?.[0];
}

export function prowFacts(started?: ProwFile, finished?: ProwFile, clusterVersion?: string): Partial<RunFacts> {
  const { metadata: startedMetadata, timestamp: startSeconds, commit: stated, link, ...atStart } = started ?? {};
  const { metadata: finishedMetadata, timestamp: endSeconds, passed, result, ...atEnd } = finished ?? {};
  const recorded = new Map(Object.entries(flatten({ ...atStart, ...atEnd, ...startedMetadata, ...finishedMetadata })));
  const firstLike = (shape: RegExp, keys: string[]) =>
    keys.map((key) => recorded.get(key) ?? '').find((value) => shape.test(value));

  const repos = Object.entries(started?.repos ?? {});
  const version =
    firstLike(VERSION, ['job-version']) ??
    clusterVersion ??
    firstLike(VERSION, ['version', 'revision', 'repo-version']);
  const checkedOut = firstLike(COMMIT, ['repo-commit', 'repo-version', 'revision']);
  // Scale jobs test a release that was built earlier, whatever they check out. A date after the `+` is no commit.
  const built = /\+(?!20\d+\b)g?([0-9a-f]{7,40})\b/.exec(version ?? '')?.[1];
  const isPrebuilt = !stated && built !== undefined && !checkedOut?.startsWith(built);
  const commit =
    stated ??
    (isPrebuilt ? built : checkedOut) ??
    repos.map(([, refs]) => /:([0-9a-f]{40})/.exec(refs)?.[1]).find(Boolean);
  const repo = repoOf(repos, commit);
  // Such a job may check out only its tools, or a cloud provider.
  const isKubernetes = isPrebuilt && (KUBERNETES_BUILD.test(version ?? '') || TOOLS.test(repo ?? ''));
  return {
    start: startSeconds && Math.round(startSeconds * 1000),
    end: endSeconds && Math.round(endSeconds * 1000),
    result: endSeconds === undefined ? started && 'running' : resultOf(passed, result?.toLowerCase()),
    commit,
    repo: isKubernetes ? 'kubernetes/kubernetes' : repo,
    link,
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
