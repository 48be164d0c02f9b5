/** A job is added with its history, in which an incident that was already told was confirmed sooner. */
import { join } from 'node:path';
import { build, perfData, wobble } from '../../dev/support/builds';
import { perftrendsJson } from '../../dev/support/perftrends';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { startTestServer } from '../../dev/support/testServer';
import { evaluate } from '../../src/alerting/evaluate';
import { toSamples } from '../../src/alerting/samples';
import type { Verdicts } from '../../src/alerting/verdicts';
import { verdictsOn } from '../alerting/stories';
import { engineOver } from '../support/engineOver';

/** Daily runs from `firstDay` on, in which each verb is slower from a day on. */
function runsOf(job: string, firstDay: number, slowFrom: Record<string, number>) {
  const runs = Array.from({ length: 36 }, (_, at) => {
    const items = Object.entries(slowFrom).map(([Verb, from], seed): Parameters<typeof perfData>[0] => [
      { Verb },
      { Perc99: (firstDay + at < from ? 100 : 150) * wobble(at + seed) },
    ]);
    return build(firstDay + at, { job, commit: 'c0ffee', artifacts: { Latency_load: perfData(...items) } });
  });
  return Object.assign({}, ...runs);
}

const first = runsOf('gce', 1, { LIST: 30, GET: 30 });
const listed = async (...args: string[]) => (await perftrendsJson('incidents', ...args)).incidents;
const alertsOf = (verdicts: Verdicts) =>
  toSamples(verdicts, 1000, 'http://serve.test').samples.flatMap(({ gauge, labels, value }) =>
    gauge === 'perftrends_incident' && value > 0 ? labels.incident : []
  );

describe.each([
  ['has the same incident', { LIST: 29.5, GET: 29.5 }, 1],
  ['shows that LIST had an earlier cause', { LIST: 29.5, GET: 30.5 }, 2],
  ['shows that GET had an earlier cause', { LIST: 30.5, GET: 29.5 }, 2],
])('where the added job %s', (_, slowFrom, count) => {
  const added = runsOf('aws', 0.5, slowFrom);
  const [before, after] = [tempDir(first), tempDir({ ...first, ...added })];
  let id: string;
  beforeAll(async () => ([{ id }] = await listed(before)));

  test('the old id finds it', async () => {
    const all = await listed(after);
    const [found] = await listed(after, '--incident', id);
    expect([all.length, found.jobs]).toEqual([count, ['aws', 'gce']]);
    expect((await perftrendsJson('explain', after, id)).incident.id).toBe(found.id);
    const triage = join(tempDir(), 'triage.yml');
    await perftrendsJson('triage', after, id, '--as', 'known', '--triage', triage);
    expect(await listed(after, '--triage', triage, '--status', 'known')).toMatchObject([{ id: found.id }]);
  });

  test('all that was decided stays decided, and each incident has an id of its own', async () => {
    const triage = join(tempDir(), 'triage.yml');
    await perftrendsJson('triage', before, id, '--as', 'accepted', '--triage', triage);
    const all = await listed(after, '--triage', triage);
    expect(all.map(({ status }) => status)).toEqual(Array(count).fill('accepted'));
    expect(new Set(all.map((each) => each.id)).size).toBe(count);
  });

  test('notify sends nothing again', async () => {
    const server = await startTestServer(async () => ({ body: 'ok' }));
    const [source, state] = [tempDir(first), join(tempDir(), 'told.json')];
    const sent = async () => (await perftrendsJson('notify', source, '--webhook', server.url, '--state', state)).sent;
    try {
      expect(await sent()).toEqual([id]);
      writeFiles(source, added);
      expect(await sent()).toEqual([]);
    } finally {
      await server.close();
    }
  });

  test('its alert goes on under the old id, until a decision ends it', async () => {
    const earlier = await verdictsOn(before);
    const next = await verdictsOn(after, {}, { earlier });
    const later = await verdictsOn(after, {}, { earlier: next });
    expect([alertsOf(earlier), alertsOf(next).length, alertsOf(later)]).toEqual([[id], count, alertsOf(next)]);
    expect(alertsOf(next)).toContain(id);
    const { engine } = await engineOver(after);
    const decided = await evaluate({ ...engine, decisions: [{ id, status: 'known' }] }, { earlier: later });
    expect(decided.incidents).toContainEqual(expect.objectContaining({ id, firing: false }));
  });
});
