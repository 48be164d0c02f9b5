/** What "Alert on this" says about its rule. `notification.servers.test.ts` runs the rule on what `serve` exports. */
import { join } from 'node:path';
import { builds, latency, perfData } from '../../dev/support/builds';
import { perftrends } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { offerAlert } from '../../src/alerting/offerAlert';
import { engineOver, queryFor } from '../support/engineOver';

const source = tempDir(
  builds(5, () => ({ artifacts: { ...latency(100), Things_load: perfData([{}, { Count: 7 }, 'things']) } }))
);

async function notesOn(from: string, query: object, settings = {}): Promise<string[]> {
  const { engine } = await engineOver(from, settings);
  return (await offerAlert(engine, queryFor({ metrics: ['*_load'], ...query }))).notes;
}

async function indexedWith(...watches: object[]): Promise<string> {
  const [index, config] = [tempDir(), tempDir({ 'config.yml': JSON.stringify({ alerts: { watches } }) })];
  await perftrends(['index', source, index, '--config', join(config, 'config.yml')]);
  return index;
}

test('a stat with no bad direction is said not to fire, until serve has the watch that the note gives', async () => {
  const [note] = await notesOn(await indexedWith({}), { stats: ['Count'] });
  expect(note).toMatch(/^This rule cannot fire.*\{stats: \["Count"\], direction: up\}/);
  expect(await notesOn(await indexedWith({ stats: ['Count'], direction: 'up' }, {}), {})).toEqual([]);
});

test("series that serve's watches leave out are said not to fire", async () => {
  expect(await notesOn(await indexedWith({ jobs: 'load', ignore: true }, {}), { stats: ['p99'] })).toEqual([
    expect.stringMatching(/^This rule cannot fire/),
  ]);
  expect(await notesOn(await indexedWith({ stats: 'Count', direction: 'up' }), { stats: ['p99'] })).toEqual([
    'This rule cannot fire while the watches of serve leave its series out.',
  ]);
});

test('an SLO that only the data source has is pointed out, and so is a source that tells nothing of serve', async () => {
  const settings = { slos: [{ name: 'fast', limit: 50 }] };
  expect(await notesOn(await indexedWith({}), { kind: 'slo' }, settings)).toEqual([
    expect.stringContaining('other settings than these: slos'),
  ]);
  expect(await notesOn(source, { stats: ['p99'] })).toEqual([expect.stringContaining('cannot tell whether serve')]);
});
