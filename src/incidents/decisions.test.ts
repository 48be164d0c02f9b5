import { join } from 'node:path';
import { plateaus, ramp, withNoise } from '../../dev/bench/noise';
import { startOf } from '../../dev/support/builds';
import { tempDir } from '../../dev/support/tempDir';
import { messagesOf } from '../../test/support/engineOver';
import {
  history,
  hit,
  incidentsIn,
  inEachJob,
  staggeredEngine,
  type Scene,
} from '../../test/support/incidentScenarios';
import { triageKind } from '../commands/triage';
import { ask } from '../node/ask';
import { readDecisions } from '../node/triageFile';
import type { Decision } from './decisions';

const newFile = () => join(tempDir(), 'triage.yml');

/** Runs `triage` on the incident that began first, or on another, and gives all that the file then holds. */
async function decide(jobs, as = 'known', { triage = newFile(), nth = 0 } = {}): Promise<Decision[]> {
  const { id } = (await inOrder(jobs, { decisions: await readDecisions(triage) }))[nth];
  await ask(triageKind, { id, as, triage }, staggeredEngine(jobs), () => Promise.reject(), {});
  return (await readDecisions(triage))!;
}

const inOrder = async (jobs, scene?: Scene) =>
  (await incidentsIn(jobs, scene)).incidents.sort((a, b) => a.range.bad.start - b.range.bad.start);
const statuses = async (jobs, decisions: Decision[], scene?: Scene) =>
  (await inOrder(jobs, { ...scene, decisions })).map(({ status }) => status);
const until = (days: number, jobs?: string[]) => inEachJob((job) => ({ list: hit(job, 121, 140, days) }), jobs);

test.each(['known', 'accepted', 'ignored'])(
  '%s is the status of the incident and its changes, and ends its alert',
  async (as) => {
    expect(await inOrder(until(45))).toMatchObject([{ status: 'open', firing: true }]);
    expect(await inOrder(until(45), { decisions: await decide(until(45), as) })).toMatchObject([
      { status: as, firing: false, members: Array(3).fill({ status: as }) },
    ]);
  }
);

test('open takes a decision back', async () => {
  const triage = newFile();
  await decide(until(45), 'known', { triage });
  const decisions = await decide(until(45), 'open', { triage });
  expect(decisions).toHaveLength(1);
  expect(await inOrder(until(45), { decisions })).toMatchObject([{ status: 'open', firing: true }]);
});

describe('a decision holds, under its id,', () => {
  test.each<[string, object, Scene]>([
    ['through later runs', until(120, ['aws']), {}],
    ['when other jobs join', until(45), {}],
    ['when a job joins in which it is larger', { ...until(45), gce: { list: hit('gce', 121, 300, 45) } }, {}],
    ['in a shorter window', until(45), { query: { runs: { last: 6 } } }],
    ['in a view of another job alone', until(45), { query: { jobs: ['gce'] } }],
    [
      'under an alias that its author did not have',
      until(45),
      { settings: { aliases: [{ name: 'AWS', jobs: ['aws'] }] } },
    ],
    ['when its first run is excluded', until(45, ['aws']), { query: { runs: { exclude: ['40'] } } }],
  ])('%s', async (_, jobs, scene) => {
    const decisions = await decide(until(43, ['aws']));
    expect(await inOrder(jobs, { ...scene, decisions })).toMatchObject([{ id: decisions[0].id, status: 'known' }]);
  });

  test('when later runs move the edge of a faint step', async () => {
    let moved = 0;
    for (let seed = 0; seed < 12; seed++) {
      const list = withNoise(plateaus([100, 50], [110, 45]), 4, seed);
      const [{ members }] = await inOrder({ gce: { list } });
      const early = { gce: { list: list.slice(0, Number(members[0].confirmedRun.id) + 1) } };
      const decisions = await decide(early);
      moved += Number((await inOrder(early))[0].members[0].firstRun.id !== members[0].firstRun.id);
      expect(await inOrder({ gce: { list } }, { decisions })).toMatchObject([{ id: decisions[0].id, status: 'known' }]);
    }
    expect(moved).toBeGreaterThan(0);
  });

  test('where it was typed with only an id and a status', async () => {
    const [{ id }] = await inOrder(until(43, ['gce', 'aws']));
    expect(await inOrder(until(60), { decisions: [{ id, status: 'known' }] })).toMatchObject([{ id, status: 'known' }]);
  });
});

describe('a decision does not reach', () => {
  test('the same symptom, when it comes again long after its recovery', async () => {
    const list = history(1, [100, 30], [140, 8], [100, 25], [140, 5]);
    expect(await statuses({ gce: { list } }, await decide({ gce: { list: list.slice(0, 35) } }))).toEqual([
      'recovered',
      'open',
    ]);
  });

  test('the same symptom a week earlier in another job, even in a view of that job alone', async () => {
    const jobs = { gce: { list: hit('gce', 100) }, aws: { list: hit('aws', 121) } };
    const decisions = await decide(jobs, 'known', { nth: 1 });
    expect(await statuses(jobs, decisions)).toEqual(['open', 'known']);
    expect(await statuses(jobs, decisions, { query: { jobs: ['gce'] } })).toEqual(['open']);
  });
});

describe('what gets worse', () => {
  const list = history(1, [100, 30], [130, 15], [190, 6]);
  const [before, after] = [{ gce: { list: list.slice(0, 40) } }, { gce: { list } }];

  test('by a further step is open again, and only the new step alerts', async () => {
    expect(await inOrder(after, { decisions: await decide(before) })).toMatchObject([
      { status: 'open', reopened: true, firing: false },
      { status: 'open', firing: true },
    ]);
  });

  test.each([
    [0, ['known', 'open']],
    [1, ['known', 'known']],
  ])('is known again once someone has seen the step, and decided on incident %i', async (nth, expected) => {
    const triage = newFile();
    await decide(before, 'known', { triage });
    expect(await statuses(after, await decide(after, 'known', { triage, nth }))).toEqual(expected);
  });

  test('than an accepted level is a new incident', async () => {
    expect(await statuses(after, await decide(before, 'accepted'))).toEqual(['accepted', 'open']);
  });

  test.each(['known', 'accepted', 'ignored'])('by drifting on is open again, though it was %s', async (as) => {
    const creep = withNoise([...plateaus([100, 30]), ...ramp(100, 190, 90)], 1, 1);
    const decisions = await decide({ gce: { creep: creep.slice(0, 60) } }, as);
    expect(await statuses({ gce: { creep: creep.slice(0, 62) } }, decisions)).toEqual([as]);
    expect(await inOrder({ gce: { creep } }, { decisions })).toMatchObject([
      { status: 'open', reopened: true, firing: true },
    ]);
  });
});

describe('a decision that matches nothing', () => {
  const warnings = async (decision: Decision, scene?: Scene, jobs: object = until(45)) =>
    messagesOf(await incidentsIn(jobs, { ...scene, decisions: [decision] }));
  const id = '20250210-1200-0badc0de';

  test.each([[{}], [{ jobs: ['gce'] }], [{ jobs: ['retired'] }]])('is named: %j', async (fields) => {
    expect(await warnings({ id, status: 'known', ...fields })).toEqual([`The decision on ${id} matches no incident.`]);
  });

  test('is not named by a view that leaves its incident out', async () => {
    const jobs = { gce: { list: hit('gce', 999) }, aws: { list: hit('aws', 121) } };
    const [decision] = await decide(jobs);
    const typed = { id: decision.id, status: decision.status };
    expect(await warnings(decision, { query: { jobs: ['gce'] } }, jobs)).toEqual([]);
    expect(await warnings(typed, { query: { jobs: ['gce'] } }, jobs)).toEqual([]);
    expect(await warnings(decision, { scope: { to: startOf(41) } }, jobs)).toEqual([]);
  });
});

test("the settings' `accepted` needs no decision", async () => {
  const settings = { accepted: [{ run: '40', reason: 'More work' }] };
  expect(await inOrder(until(45, ['aws']), { settings })).toMatchObject([{ status: 'accepted', firing: false }]);
});
