import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { perftrends, perftrendsJson } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { open } from '../../src';
import { regressed, story } from '../alerting/stories';

const source = tempDir({ ...story(regressed(), 'aws'), ...story(regressed(), 'gce') });
const newFile = () => join(tempDir(), 'triage.yml');

test('an incident fails the gates until it is marked known, and then shows its link and note', async () => {
  const file = ['--triage', newFile()];
  const gates = [
    ['incidents', source, '--fail-on', 'open', ...file],
    ['changes', source, '--fail-on', 'regression', ...file],
  ];
  const exits = () => Promise.all(gates.map(async (gate) => (await perftrends(gate)).status));
  expect(await exits()).toEqual([1, 1]);

  const [{ id }] = (await perftrendsJson('incidents', source)).incidents;
  const [link, note] = ['https://example.com/issues/1', 'The revert is in review.'];
  await perftrendsJson('triage', source, id, '--as', 'known', '--link', link, '--note', note, ...file);
  expect(await exits()).toEqual([0, 0]);
  expect(await perftrendsJson('incidents', source, ...file)).toMatchObject({
    incidents: [
      { id, status: 'known', jobs: ['aws', 'gce'], link, note, changes: [{ incident: id }, { incident: id }] },
    ],
    warnings: [],
  });
});

test('an unknown id writes nothing', async () => {
  const triage = newFile();
  await expect((await open(source)).triage({ id: 'nope', as: 'known', triage })).rejects.toThrow('no incident "nope"');
  expect(existsSync(triage)).toBe(false);
});

test('a triage file that is not there is named', async () => {
  const { warnings } = await (await open(source)).incidents({ triage: newFile() });
  expect(warnings).toMatchObject([{ code: 'no-triage-file' }]);
});
