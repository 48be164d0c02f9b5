/** Runs the recipes in docs/checks.md, and the action. The harnesses, the runner and the services are stand-ins. */
import { execFile } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { parseEnv } from 'node:util';
import { runInNewContext } from 'node:vm';
import { parse } from 'yaml';
import { artifactPath, builds, latency, wobble } from '../../dev/support/builds';
import { startGcsServer } from '../../dev/support/gcsServer';
import { PERFTRENDS, perftrendsJson } from '../../dev/support/perftrends';
import { tempDir, writeFiles, type Files } from '../../dev/support/tempDir';
import { jsonAnswer, startTestServer, type TestServer } from '../../dev/support/testServer';
import { headed } from '../support/docExamples';
import { gitHistory } from '../support/gitHistory';

function programs(scripts: Record<string, string>): string {
  const folder = tempDir(
    Object.fromEntries(Object.entries(scripts).map(([name, body]) => [name, `#!/bin/sh\n${body}\n`]))
  );
  Object.keys(scripts).forEach((name) => chmodSync(join(folder, name), 0o755));
  return folder;
}

const bin = programs({ perftrends: `exec node "${PERFTRENDS}" "$@"`, go: 'echo "$TIMES"' });

function bash(args: string[], cwd: string, variables = {}): Promise<{ status: number | null; printed: string }> {
  const env = { PATH: bin + delimiter + process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', ...variables };
  return new Promise((done) => {
    const child = execFile('bash', args, { cwd, env }, (_, stdout, stderr) =>
      done({ status: child.exitCode, printed: stdout + stderr })
    );
  });
}

describe('GitHub Actions', () => {
  const [recipe] = headed('workflows/benchmarks.yml');
  const action = parse(readFileSync('action.yml', 'utf8'));
  const project = gitHistory();
  const commit = project.commit(Date.parse('2025-01-01'), 'Begin');
  const origin = project.clone('--bare');
  const clone = (cwd: string, branch: string) =>
    project.git('clone', '--depth=1', '--branch', branch, `file://${origin}`, cwd);

  // Other people's comments fill the first page.
  const comments = Array.from({ length: 100 }, (_, id) => ({ id, body: 'Looks good.' }));
  const ownComments = () => comments.slice(100).map(({ body }) => body);
  let gitHub: TestServer;

  beforeAll(async () => {
    gitHub = await startTestServer(async ({ pathname, searchParams }, request) => {
      const route = `${request.method} ${pathname.replace('/repos/example/project/issues/', '')}`;
      if (route === 'GET 7/comments') {
        const page = Number(searchParams.get('page'));
        return jsonAnswer(comments.slice((page - 1) * 100, page * 100));
      }
      if (request.headers.authorization !== 'Bearer may-write') {
        return jsonAnswer({}, 403);
      }
      const id = route === 'POST 7/comments' ? comments.length : Number(/^PATCH comments\/(\d+)$/.exec(route)[1]);
      return jsonAnswer((comments[id] = { id, body: (await json(request)).body }));
    });
  });
  afterAll(() => gitHub.close());

  /** Runs the recipe as a runner does: after a step fails, only those that run always. */
  async function workflow(event: string, id: number, time: number, { inputs = {}, afterFetch = async () => {} } = {}) {
    const [cwd, temp] = [tempDir(), tempDir({ summary: '' })];
    const isPull = event === 'pull_request';
    const github = {
      event_name: event,
      ref: isPull ? 'refs/pull/7/merge' : 'refs/heads/main',
      head_ref: isPull ? 'topic' : '',
      token: 'may-write',
      event: { repository: { default_branch: 'main' }, pull_request: { number: 7 } },
    };
    const context = {
      github,
      inputs: {},
      steps: {},
      always: () => true,
      format: (text, part) => text.replace('{0}', part),
    };
    // These expressions are JavaScript too, but for the dash in a name.
    const evaluate = (expression: string) => runInNewContext(expression.replace(/\.(\w+-\w+)/, '["$1"]'), context);
    const expand = (text: string) => text.replace(/\$\{\{(.*?)\}\}/g, (_, expression) => evaluate(expression) ?? '');
    const mapValues = (object = {}, change) =>
      Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
    const variables = {
      TIMES: [0, 1, 2, 3, 4].map((run) => `BenchmarkSort-4 100 ${time * wobble(id + run)} ns/op`).join('\n'),
      RUNNER_TEMP: temp,
      GITHUB_ACTION_PATH: process.cwd(),
      GITHUB_API_URL: gitHub.url,
      GITHUB_OUTPUT: join(temp, 'output'),
      GITHUB_REF: github.ref,
      GITHUB_REPOSITORY: 'example/project',
      GITHUB_RUN_ID: id,
      GITHUB_SHA: commit,
      GITHUB_STEP_SUMMARY: join(temp, 'summary'),
    };
    const failures: Array<{ name: string; printed: string }> = [];

    async function runSteps(steps) {
      for (const { id: key, name, if: condition = 'true', uses, with: given, env, run } of steps) {
        if ((failures.length > 0 && !condition.includes('always()')) || !evaluate(condition)) {
          continue;
        }
        if (uses?.startsWith('actions/checkout')) {
          clone(cwd, 'main');
        } else if (uses?.startsWith('actions/upload-artifact')) {
          expect(existsSync(expand(given.path))).toBe(true);
        } else if (uses?.includes('perftrends')) {
          context.inputs = { ...mapValues(action.inputs, (input) => expand(input.default ?? '')), ...given, ...inputs };
          await runSteps(action.runs.steps);
          context.steps[key] = { outputs: mapValues(action.outputs, ({ value }) => expand(value)) };
        } else if (run) {
          writeFiles(temp, { output: '' });
          const { status, printed } = await bash(['-eo', 'pipefail', '-c', run], cwd, {
            ...variables,
            ...mapValues(env, expand),
          });
          failures.push(...(status === 0 ? [] : [{ name, printed }]));
          context.steps[key] = { outputs: parseEnv(readFileSync(variables.GITHUB_OUTPUT, 'utf8')) };
          await (name === 'Fetch the history' && afterFetch());
        }
      }
    }
    context.steps.check = { outputs: {} };
    await runSteps(parse(recipe).jobs.bench.steps);
    return {
      failures,
      verdict: context.steps.perf.outputs.verdict,
      summary: readFileSync(variables.GITHUB_STEP_SUMMARY, 'utf8'),
    };
  }

  const FAILED = [{ name: 'Give the verdict' }];

  test('the first pull request is undecided, with a report', async () => {
    const outcome = await workflow('pull_request', 9, 100, { inputs: { 'fail-on': 'failure' } });
    expect(outcome).toEqual({ failures: [], verdict: 'undecided', summary: expect.stringMatching(/undecided/i) });
  });

  test('pushes make the branch and are recorded on it, even where one overtakes another', async () => {
    const overtake = async () => expect((await workflow('push', 2, 100)).failures).toEqual([]);
    expect((await workflow('push', 1, 100, { afterFetch: overtake })).failures).toEqual([]);
    const cwd = tempDir();
    clone(cwd, 'perf-history');
    expect(readdirSync(cwd).sort()).toEqual(['.git', 'bench']);
    const { runs } = await perftrendsJson('runs', cwd, '--job', 'bench');
    expect(runs).toMatchObject(['2', '1'].map((id) => ({ id, commit, link: expect.stringContaining(`/runs/${id}`) })));
  });

  test.each([
    ['as fast passes', 100, {}, [], /pass/i],
    ['that is half as fast fails', 200, {}, FAILED, /fail.*BenchmarkSort/is],
    [
      'with no results fails',
      100,
      { results: 'none.txt' },
      [{ name: 'Check the pull request' }],
      /could not be checked/,
    ],
  ])('a pull request %s, and its one comment says so', async (_, time, inputs, failures, comment) => {
    expect(await workflow('pull_request', 3, time, { inputs })).toMatchObject({ failures });
    expect(ownComments()).toEqual([expect.stringMatching(comment)]);
  });

  test('a pull request from a fork has its verdict in the summary alone', async () => {
    const outcome = await workflow('pull_request', 4, 100, { inputs: { token: 'may-only-read' } });
    expect(outcome).toEqual({ failures: [], verdict: 'pass', summary: expect.stringMatching(/pass/i) });
  });
});

describe('a Prow presubmit', () => {
  const [{ spec, always_run: startsByItself }] = parse(headed('presubmits.yaml')[0]).presubmits['example/project'];
  const [{ command, args }] = spec.containers;
  const history = builds(20, (day) => ({ job: 'logs/ci-project-load', artifacts: latency(100 * wobble(day)) }));
  const checkout = programs({ 'run-load-test.sh': 'cp -R "$RESULTS"/. "$2"' });
  const resultsAt = (p99: number): Files => ({
    [artifactPath(21, 'Latency_load').split('/').at(-1)!]: JSON.stringify(latency(p99).Latency_load),
  });
  const LOGS = { 'junit.xml': '<testsuite/>', 'node-1/kubelet.log': 'Started', 'node-2/images.json': '{"size": 1}' };
  let bucket: Awaited<ReturnType<typeof startGcsServer>>;

  beforeAll(async () => (bucket = await startGcsServer({ root: tempDir(history), bucket: 'example-ci' })));
  afterAll(() => bucket.close());

  test('starts without being asked to', () => expect(startsByItself).toBe(true));

  test.each([
    ['passes a run like the others', resultsAt(100), 0, /pass/i],
    ['fails a slower one', resultsAt(150), 1, /fail.*LIST/is],
    ['does not pass one that left no results', {}, 3, /undecided/i],
  ])('%s', async (_, results, status, report) => {
    const ARTIFACTS = join(tempDir({ 'artifacts/.keep': '' }), 'artifacts');
    const variables = { ARTIFACTS, RESULTS: tempDir({ ...LOGS, ...results }), STORAGE_EMULATOR_HOST: bucket.url };
    const outcome = await bash([...command.slice(1), ...args], checkout, variables);
    expect(outcome).toEqual({ ...outcome, status });
    expect(readFileSync(join(ARTIFACTS, 'check.md'), 'utf8')).toMatch(report);
    expect(readdirSync(ARTIFACTS)).toContain('check.html');
  });
});
