/** Runs the shell steps of the recipes in docs/ci.md. Only the harnesses and the installer are stand-ins. */
import { execFile } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { parse } from 'yaml';
import { artifactPath, builds, latency, wobble } from '../../dev/support/builds';
import { startGcsServer } from '../../dev/support/gcsServer';
import { PERFTRENDS, perftrendsJson } from '../../dev/support/perftrends';
import { tempDir, type Files } from '../../dev/support/tempDir';
import { examplesOf, headed } from '../support/docExamples';
import { gitHistory } from '../support/gitHistory';

function programs(scripts: Record<string, string>): string {
  const folder = tempDir(
    Object.fromEntries(Object.entries(scripts).map(([name, body]) => [name, `#!/bin/sh\n${body}\n`]))
  );
  Object.keys(scripts).forEach((name) => chmodSync(join(folder, name), 0o755));
  return folder;
}

const bin = programs({ perftrends: `exec node "${PERFTRENDS}" "$@"`, npm: '', go: 'echo "$RESULTS"' });

function bash(args: string[], cwd: string, variables = {}): Promise<{ status: number | null; printed: string }> {
  const env = { PATH: bin + delimiter + process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', ...variables };
  return new Promise((done) => {
    const child = execFile('bash', args, { cwd, env }, (_, stdout, stderr) =>
      done({ status: child.exitCode, printed: stdout + stderr })
    );
  });
}

describe('GitHub Actions', () => {
  const { steps } = parse(headed('workflows/benchmarks.yml')[0]).jobs.bench;
  const project = gitHistory();
  const commit = project.commit(Date.parse('2025-01-01'), 'Begin');
  const origin = project.clone('--bare');
  const clone = (cwd: string, branch: string, path: string) =>
    project.git('clone', '--depth=1', '--branch', branch, `file://${origin}`, join(cwd, path));

  /** As a runner does: after a step fails, only those that run always. */
  async function workflow(event: string, id: number, time: number, { afterCheckout = async () => {} } = {}) {
    const [cwd, summary] = [tempDir(), join(tempDir(), 'summary')];
    const RESULTS = [0, 1, 2, 3, 4].map((run) => `BenchmarkSort-4 100 ${time * wobble(id + run)} ns/op`).join('\n');
    const variables = { RESULTS, GITHUB_RUN_ID: id, GITHUB_SHA: commit, GITHUB_REPOSITORY: 'example/project' };
    const failures: Array<Awaited<ReturnType<typeof bash>>> = [];
    for (const { if: condition, uses, with: given = {}, run } of steps) {
      const isMeant = !condition || condition === `github.event_name == '${event}'`;
      if (condition !== 'always()' && (failures.length > 0 || !isMeant)) {
        continue;
      }
      if (uses?.startsWith('actions/checkout')) {
        clone(cwd, given.ref ?? 'main', given.path ?? '');
        await (given.ref && afterCheckout());
      } else if (uses?.startsWith('actions/upload-artifact')) {
        expect(existsSync(join(cwd, given.path))).toBe(true);
      } else if (run) {
        const outcome = await bash(['-ec', run], cwd, { ...variables, GITHUB_STEP_SUMMARY: summary });
        failures.push(...(outcome.status === 0 ? [] : [outcome]));
      }
    }
    return { failures, summary: readFileSync(summary, 'utf8') };
  }

  beforeAll(async () => {
    const setUp = examplesOf('sh', ['docs/ci.md']).find((script) => script.includes('perf-history'))!;
    const cwd = tempDir();
    clone(cwd, 'main', '');
    const identity = 'git config user.name Test; git config user.email test@example.com';
    expect(await bash(['-ec', `${identity}\n${setUp}`], cwd)).toMatchObject({ status: 0 });
  });

  test('pushes are recorded on the branch, even where one overtakes another', async () => {
    const overtake = async () => expect((await workflow('push', 2, 100)).failures).toEqual([]);
    expect((await workflow('push', 1, 100, { afterCheckout: overtake })).failures).toEqual([]);
    const cwd = tempDir();
    clone(cwd, 'perf-history', '');
    const { runs } = await perftrendsJson('runs', cwd, '--job', 'bench');
    expect(runs).toMatchObject(['2', '1'].map((id) => ({ id, commit, link: expect.stringContaining(`/runs/${id}`) })));
  });

  test.each([
    ['as fast passes', 100, [], /pass/i],
    ['that is half as fast fails', 200, [{ status: 1 }], /fail.*BenchmarkSort/is],
  ])('a pull request %s, and the summary says so', async (_, time, failures, summary) => {
    expect(await workflow('pull_request', 3, time)).toMatchObject({
      failures,
      summary: expect.stringMatching(summary),
    });
  });
});

describe('a Prow presubmit', () => {
  const [{ spec }] = parse(headed('presubmits.yaml')[0]).presubmits['example/project'];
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
