/** What a CI system, or else the git checkout, says of the run that is being recorded. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as z from 'zod';
import { kubernetesProwLink } from '../../results/tree/prowMetadata';
import { joinPath } from '../../storage/storage';

export interface Provenance {
  run?: string;
  commit?: string;
  link?: string;
  /** As `owner/name`, and only on github.com, where links to commits lead by default. */
  repo?: string;
  branch?: string;
  pull?: string;
}

type Environment = Record<string, string | undefined>;

export async function provenanceOf(environment: Environment, directory: string): Promise<Provenance> {
  const env = Object.fromEntries(Object.entries(environment).filter(([, value]) => value));
  const ofCi = gitHubActions(env) ?? gitLab(env) ?? prow(env) ?? {};
  return ofCi.commit ? ofCi : { ...ofCi, ...(await checkout(directory)) };
}

function gitHubActions(env: Environment): Provenance | undefined {
  const { GITHUB_RUN_ID: id, GITHUB_RUN_ATTEMPT: attempt = '1', GITHUB_REPOSITORY: repo } = env;
  const { GITHUB_SERVER_URL: server = 'https://github.com' } = env;
  if (!id && !env.GITHUB_ACTIONS) {
    return undefined;
  }
  const isRetry = attempt !== '1';
  return {
    run: id && isRetry ? `${id}-${attempt}` : id,
    commit: env.GITHUB_SHA,
    link: id && repo && `${server}/${repo}/actions/runs/${id}${isRetry ? `/attempts/${attempt}` : ''}`,
    repo: server === 'https://github.com' ? repo : undefined,
    branch: env.GITHUB_HEAD_REF ?? env.GITHUB_REF_NAME,
    // Under `pull_request_target` the ref is the base's, and only the branch tells of the pull request.
    pull: /^refs\/pull\/(\d+)/.exec(env.GITHUB_REF ?? '')?.[1] ?? env.GITHUB_HEAD_REF,
  };
}

function gitLab(env: Environment): Provenance | undefined {
  // A job that is tried again keeps its pipeline's id.
  const run = env.CI_JOB_ID ?? env.CI_PIPELINE_ID;
  return run === undefined
    ? undefined
    : {
        run,
        commit: env.CI_COMMIT_SHA,
        link: env.CI_JOB_URL ?? env.CI_PIPELINE_URL,
        branch: env.CI_COMMIT_REF_NAME,
        pull: env.CI_MERGE_REQUEST_IID,
      };
}

function prow(env: Environment): Provenance | undefined {
  // Jenkins sets BUILD_ID and JOB_NAME too.
  if (!env.BUILD_ID || !(env.PROW_JOB_ID ?? env.JOB_SPEC ?? env.JOB_TYPE)) {
    return undefined;
  }
  return {
    run: env.BUILD_ID,
    commit: env.PULL_PULL_SHA ?? env.PULL_BASE_SHA,
    link: prowLink(env),
    repo: env.REPO_OWNER && env.REPO_NAME && `${env.REPO_OWNER}/${env.REPO_NAME}`,
    branch: env.PULL_BASE_REF,
    pull: env.PULL_NUMBER,
  };
}

const jobSpecSchema = z.object({
  decoration_config: z.object({
    gcs_configuration: z.object({
      bucket: z.string(),
      job_url_prefix: z.string().optional(),
      path_prefix: z.string().default(''),
      path_strategy: z.string().optional(),
      default_org: z.string().optional(),
      default_repo: z.string().optional(),
    }),
  }),
});
type UploadConfig = z.output<typeof jobSpecSchema>['decoration_config']['gcs_configuration'];

/** Prow gives a job no address of its own page, but that follows from where the job uploads. */
function prowLink(env: Environment): string | undefined {
  let config: UploadConfig;
  try {
    config = jobSpecSchema.parse(JSON.parse(env.JOB_SPEC ?? '')).decoration_config.gcs_configuration;
  } catch {
    return undefined;
  }
  const bucket = config.bucket.includes('://') ? config.bucket : `gs://${config.bucket}`;
  const folder = joinPath(
    bucket,
    config.path_prefix,
    folderOfJobs(env, config),
    env.JOB_NAME ?? '',
    env.BUILD_ID ?? ''
  );
  const viewer = config.job_url_prefix?.replace(/(\/gcs)?\/?$/, '');
  return viewer ? joinPath(viewer, folder.replace('://', '/')) : kubernetesProwLink(folder);
}

function folderOfJobs(
  { JOB_TYPE, PULL_NUMBER, REPO_OWNER, REPO_NAME = '' }: Environment,
  config: UploadConfig
): string {
  if (JOB_TYPE === 'batch' || !PULL_NUMBER) {
    return JOB_TYPE === 'batch' ? 'pr-logs/pull/batch' : 'logs';
  }
  const isOwnOrg = config.path_strategy !== 'explicit' && REPO_OWNER === config.default_org;
  const named = isOwnOrg && config.path_strategy === 'legacy' ? REPO_NAME : `${REPO_OWNER}_${REPO_NAME}`;
  return joinPath('pr-logs/pull', isOwnOrg && REPO_NAME === config.default_repo ? '' : named, PULL_NUMBER);
}

/** Nothing outside a checkout, or without git. */
async function checkout(cwd: string): Promise<Provenance> {
  const git = (...args: string[]) =>
    promisify(execFile)('git', args, { cwd }).then(
      ({ stdout }) => stdout.trim() || undefined,
      () => undefined
    );
  const [commit, branch, origin = ''] = await Promise.all([
    git('rev-parse', '--verify', 'HEAD'),
    git('branch', '--show-current'),
    git('remote', 'get-url', 'origin'),
  ]);
  const repo = /\bgithub\.com[:/]([\w.-]+\/[\w.-]+?)(\.git)?\/?$/.exec(origin)?.[1];
  return commit ? { commit, ...(branch && { branch }), ...(repo && { repo }) } : {};
}
