import { join } from 'node:path';
import { builds, latency, startOf } from '../../dev/support/builds';
import { tempDir } from '../../dev/support/tempDir';
import { index, open, prune, UserError } from '../../src';
import { regressed, story } from '../alerting/stories';

const PROW = "periodics: [{name: load, tags: ['perfDashPrefix: gce', 'perfDashJobType: performance']}]";

test('index takes the flags of its command', async () => {
  const source = tempDir({ ...story(regressed()), ...builds(2, () => ({ job: 'other', artifacts: latency(1) })) });
  const [out, files] = [tempDir(), tempDir({ 'prow.yaml': PROW })];
  const [prowConfig, triage] = [join(files, 'prow.yaml'), join(files, 'triage.yml')];
  expect(await index(source, out, { prowConfig, onlyTagged: true, triage, shard: '0/1' })).toMatchObject({
    jobs: [{ job: 'load' }],
    warnings: [{ code: 'no-triage-file' }],
  });

  const results = await open(source);
  const [{ id }] = (await results.incidents()).incidents;
  await results.triage({ id, as: 'known', triage });
  await index(source, out, { job: 'load', triage });
  expect((await (await open(out)).incidents()).incidents).toMatchObject([{ status: 'known' }]);
});

test('prune takes a date', async () => {
  const out = tempDir();
  await index(tempDir(builds(5, () => ({ artifacts: latency(1) }))), out);
  expect(await prune(out, { before: new Date(startOf(2)) })).toMatchObject({ runs: 2 });
  expect((await (await open(out)).runs({ job: 'load' })).runs).toHaveLength(3);
});

test.each([
  ['jobs', () => index(tempDir(), tempDir(), { jobs: 'a' } as never)],
  ['prowConfig', () => index(tempDir(), tempDir(), { onlyTagged: true })],
  ['dryrun', () => prune(tempDir(), { before: 0, dryrun: true } as never)],
  ['rawBefore', () => prune(tempDir(), {})],
])('a mistake about %s is refused', async (name, call) => {
  const error = await call().catch((thrown) => thrown);
  expect([error instanceof UserError, error.message]).toEqual([true, expect.stringContaining(name)]);
});
