import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { build, latency } from '../../dev/support/builds';
import { perftrends, perftrendsJson } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { levels, regressed, story } from '../alerting/stories';
import { eventually } from '../support/eventually';
import { startServe } from './startServe';

async function decided() {
  const [source, index, triage] = [tempDir(story(regressed())), tempDir(), join(tempDir(), 'triage.yml')];
  const [{ id }] = (await perftrendsJson('incidents', source)).incidents;
  await perftrends(['triage', source, id, '--as', 'known', '--triage', triage]);
  await perftrends(['index', source, index, '--triage', triage]);
  return { source, index, triage, isPublished: () => readFileSync(join(index, 'decisions.json'), 'utf8').includes(id) };
}

test('the last good decisions stay when the triage file vanishes, and serve says so', async () => {
  const { source, index, triage, isPublished } = await decided();
  const server = await startServe(source, index, '--triage', triage, '--interval', '1s');
  await server.ready();
  renameSync(triage, `${triage}.away`);
  await eventually(async () => expect(await server.gauge('perftrends_config_reload_success')).toBe(0));
  expect([await server.gauge('perftrends_incident'), isPublished()]).toEqual([0, true]);
  expect(server.log()).toContain('is gone');
  await server.stop();
});

test('a mistyped triage file leaves the published decisions in force', async () => {
  const { source, index, triage, isPublished } = await decided();
  const server = await startServe(source, index, '--triage', `${triage}x`, '--interval', '1s');
  await server.ready();
  await eventually(() => expect(server.log()).toContain('There is no triage file'));
  expect([await server.gauge('perftrends_incident'), isPublished()]).toEqual([0, true]);
  await server.stop();
});

test('a run that is dated far ahead hides no silence', async () => {
  const source = tempDir({ ...story(levels([30, 100])), ...build(20_000, { artifacts: latency(100) }) });
  const server = await startServe(source, tempDir());
  await server.ready();
  const allowed = await server.gauge('perftrends_allowed_silence_seconds');
  expect(await server.gauge('perftrends_last_results_age_seconds')).toBeGreaterThan(allowed);
  await server.stop();
});
