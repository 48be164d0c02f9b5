/** Runs each page's commands in order, in a folder of its own beside the demo. CONTRIBUTING.md has the conventions. */
import { execFile } from 'node:child_process';
import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { writeDemoRepository } from '../../dev/demo/demoHistory';
import { writeDemo, writeDemoPull } from '../../dev/demo/writeDemo';
import { startGcsServer } from '../../dev/support/gcsServer';
import { PERFTRENDS } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { examplesOf, isShownBy, PAGES, transcriptsOf, TUTORIAL } from '../support/docExamples';

/** The demo ends then and the commands' clock starts then, so that ids and dates are those in the docs. */
const NOW = Date.parse('2026-06-30T12:00:00Z');

const bench = (time: number) => [1, 2, 3, 4].map((run) => `BenchmarkSort-8 100 ${time + run} ns/op\n`).join('');
const [demo, pull, clone] = [tempDir(), tempDir(), tempDir()];
const bin = tempDir({
  'clock.cjs': `const { now } = Date, behind = now() - ${NOW}; Date.now = () => now() - behind;`,
  perftrends: `#!/bin/sh\nexec node --require "$(dirname "$0")/clock.cjs" "${PERFTRENDS}" "$@"\n`,
});
let bucket;

beforeAll(async () => {
  chmodSync(join(bin, 'perftrends'), 0o755);
  await writeDemo(demo, { now: NOW });
  await writeDemoPull(pull, { now: NOW });
  await writeDemoRepository(clone);
  const logs = tempDir({ 'logs/.keep': '' });
  for (const job of ['ci-kubernetes-e2e-gce-scale-performance', 'ci-kubernetes-e2e-gce-scale-performance-5000']) {
    symlinkSync(join(demo, 'ci-demo-gce-scale'), join(logs, 'logs', job));
  }
  bucket = await startGcsServer({ root: logs, bucket: 'kubernetes-ci-logs' });
});
afterAll(() => bucket.close());

/** Standard output and error together, as a terminal shows them. */
function run(script: string, cwd: string): Promise<{ status: number | null; printed: string }> {
  const env = { ...process.env, PATH: bin + delimiter + process.env.PATH, STORAGE_EMULATOR_HOST: bucket.url };
  return new Promise((done) => {
    const child = execFile('bash', ['-ec', `exec 2>&1\n${script}`], { cwd, env, maxBuffer: Infinity }, (_, printed) =>
      done({ status: child.exitCode, printed })
    );
  });
}

const pages = PAGES.filter((page) => page !== TUTORIAL).map((page) => ({
  page,
  transcripts: transcriptsOf(readFileSync(page, 'utf8')),
}));

for (const { page, transcripts } of pages.filter(({ transcripts }) => transcripts.length > 0)) {
  describe(page, () => {
    let cwd: string;
    beforeAll(() => {
      const config = examplesOf('yaml', [page]).find((yaml) => yaml.startsWith('# perftrends.yml')) ?? '';
      cwd = tempDir({
        'old.txt': bench(10),
        'new.txt': bench(20),
        'perftrends.yml': config,
      });
      symlinkSync(demo, join(cwd, 'demo'));
      symlinkSync(pull, join(cwd, 'demo-pull'));
      symlinkSync(clone, join(cwd, 'demo-repo'));
    });

    for (const { script, output } of transcripts) {
      test(script.trim().split('\n').at(-1), async () => {
        const { status, printed } = await run(script, cwd);
        expect({ printed, status }).toEqual({ printed, status: Number(/# exits (\d+)/.exec(script)?.[1] ?? 0) });
        if (output === undefined) {
          expect(printed).not.toMatch(/^warning|undefined|NaN|\[object/im);
          expect(printed).toMatch(/\w/);
        } else if (!isShownBy(output, printed)) {
          throw new Error(`${page} shows\n\n${output}\nbut the command prints\n\n${printed}`);
        }
      });
    }
  });
}

test.each([
  ['a  1\n...\nd 4', true],
  ['...\nb ...\n...', true],
  ['a 1\nb 2', false],
  ['a 1\n...\nd 5', false],
  ['a ... 4', false],
  ['a .\n...', false],
])('the output %j is accepted: %s', (shown, accepted) => {
  expect(isShownBy(shown, 'a 1\nb 2\n\nc 3\nd 4\n')).toBe(accepted);
});
