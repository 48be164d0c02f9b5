import { execFileSync } from 'node:child_process';
import { tempDir } from '../../../dev/support/tempDir';
import { provenanceOf } from './provenance';

const GITHUB = { GITHUB_RUN_ID: '77', GITHUB_SHA: 'abc', GITHUB_REPOSITORY: 'acme/app', GITHUB_HEAD_REF: '' };
const PROW = { PROW_JOB_ID: 'x', BUILD_ID: '77', JOB_NAME: 'perf', PULL_BASE_SHA: 'base', REPO_OWNER: 'acme' };
const jobSpec = (config: object) => JSON.stringify({ decoration_config: { gcs_configuration: config } });

test.each([
  [
    { ...GITHUB, GITHUB_REF_NAME: 'main' },
    { run: '77', commit: 'abc', repo: 'acme/app', branch: 'main', link: 'https://github.com/acme/app/actions/runs/77' },
  ],
  [
    { ...GITHUB, GITHUB_RUN_ATTEMPT: '2', GITHUB_SERVER_URL: 'https://git.test', GITHUB_REF: 'refs/pull/5/merge' },
    { run: '77-2', commit: 'abc', pull: '5', link: 'https://git.test/acme/app/actions/runs/77/attempts/2' },
  ],
  [
    { CI_JOB_ID: '77', CI_PIPELINE_ID: '9', CI_COMMIT_SHA: 'abc', CI_JOB_URL: 'https://gitlab.test/-/jobs/77' },
    { run: '77', commit: 'abc', link: 'https://gitlab.test/-/jobs/77' },
  ],
  [
    { ...PROW, JOB_SPEC: jobSpec({ bucket: 'kubernetes-ci-logs' }) },
    { run: '77', commit: 'base', link: 'https://prow.k8s.io/view/gs/kubernetes-ci-logs/logs/perf/77' },
  ],
  [
    { ...PROW, JOB_SPEC: jobSpec({ bucket: 'private' }) },
    { run: '77', commit: 'base' },
  ],
  [
    { ...PROW, JOB_SPEC: '{' },
    { run: '77', commit: 'base' },
  ],
  [{ BUILD_ID: '77', JOB_NAME: 'jenkins' }, {}],
])('environment %# tells of the run', async (environment, provenance) => {
  expect(await provenanceOf(environment, tempDir())).toEqual(provenance);
});

test.each([
  ['explicit', 'app', 'acme_app/5'],
  ['legacy', 'app', '5'],
  ['legacy', 'tools', 'tools/5'],
  ['single', 'tools', 'acme_tools/5'],
])("under Prow's %s paths, a pull request to %s is at %s", async (path_strategy, REPO_NAME, path) => {
  const config = { bucket: 's3://ci', job_url_prefix: 'https://prow.test/view/', default_org: 'acme' };
  const JOB_SPEC = jobSpec({ ...config, default_repo: 'app', path_strategy });
  expect(await provenanceOf({ ...PROW, REPO_NAME, JOB_SPEC, PULL_NUMBER: '5', PULL_PULL_SHA: 'head' }, '.')).toEqual({
    run: '77',
    commit: 'head',
    pull: '5',
    repo: `acme/${REPO_NAME}`,
    link: `https://prow.test/view/s3/ci/pr-logs/pull/${path}/perf/77`,
  });
});

test('outside any CI, git tells the commit', async () => {
  const cwd = tempDir();
  const git = (...args: string[]) => execFileSync('git', args, { cwd, encoding: 'utf8' }).trim();
  git('init', '--quiet', '--initial-branch=trunk');
  git('remote', 'add', 'origin', 'git@github.com:acme/app.git');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.test', 'commit', '--allow-empty', '-m', 'First');
  expect(await provenanceOf({}, cwd)).toEqual({ commit: git('rev-parse', 'HEAD'), branch: 'trunk', repo: 'acme/app' });
});
