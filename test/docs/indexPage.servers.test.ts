import { execFileSync, execSync } from 'node:child_process';
import { join } from 'node:path';
import { writeDemo } from '../../dev/demo/writeDemo';
import { perftrendsJson } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { commandsOf, examplesOf } from '../support/docExamples';

const PAGE = ['docs/index.md', 'docs/index-format.md'];
const cwd = tempDir();

const proxyMemory = async (source: string) => {
  const selection = [
    '--job',
    'ci-demo-aws-scale',
    '--metric',
    'ResourceUsageSummary_load',
    '--stat',
    'p99',
    '--group-by',
    'component',
  ];
  const { series } = await perftrendsJson(
    'query',
    join(cwd, source),
    ...selection,
    '--where',
    'component=kube-proxy',
    '--where',
    'Resource=memory'
  );
  return series[0].points.map(({ run, value }) => [run, value]);
};

beforeAll(async () => {
  await writeDemo(join(cwd, 'demo'));
  await perftrendsJson('index', join(cwd, 'demo'), join(cwd, 'demo-index'));
});

test("DuckDB gets the engine's numbers from the archive", async () => {
  const [sql] = examplesOf('sql', PAGE);
  const rows = JSON.parse(
    execFileSync('duckdb', ['-json', '-c', `SET autoinstall_known_extensions = false; ${sql}`], {
      cwd,
      encoding: 'utf8',
    })
  );
  expect(rows.map(({ run, bytes }) => [run, bytes])).toEqual(await proxyMemory('demo'));
});

test('rclone publishes a whole index', async () => {
  const env = { ...process.env, RCLONE_CONFIG_REMOTE_TYPE: 'local' };
  commandsOf('rclone', PAGE).forEach((line) => execSync(line, { cwd, env, stdio: 'pipe' }));
  expect(await proxyMemory('results/index')).toEqual(await proxyMemory('demo'));
});
