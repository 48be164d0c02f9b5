import { groupsOf } from './match';

const time = (hour: number) => Date.UTC(2026, 0, 1, hour);
const iso = (hour: number) => new Date(time(hour)).toISOString();

function groupOf(symptom: string, { job = 'gce', onset = [10, 20], of = 'clear step', confirmed = 30 } = {}) {
  const id = `20260102-00${confirmed}-${symptom}-${job.padEnd(4, '0')}`;
  const members = [
    {
      ...{ id, job, metric: 'Results', labels: { Name: symptom }, stat: 'value', unit: 'ms' },
      onset: { after: time(onset[0]), upTo: time(onset[1]), of },
      confirmedRun: { start: time(confirmed) },
    },
  ];
  return { id, members, original: members };
}

const [LIST, GET, PUT] = ['aaaaaaaa', 'bbbbbbbb', 'cccccccc'];
const named = groupOf(LIST);
const decision = {
  ...{ id: named.id, status: 'accepted', jobs: ['gce'], symptoms: { [LIST]: 1, [GET]: 1 } },
  ...{ after: iso(10), upTo: iso(20), asOf: iso(40) },
};

test('a decision is also about a part of its incident that now stands apart', () => {
  expect(groupsOf(decision, [groupOf(GET), named])).toEqual([groupOf(GET), named]);
});

test.each([
  ['another symptom', groupOf(PUT)],
  ['another job', groupOf(GET, { job: 'aws' })],
  ['an earlier change', groupOf(GET, { onset: [0, 10] })],
  ['a later change', groupOf(GET, { onset: [20, 25] })],
  ['what its author could not see', groupOf(GET, { confirmed: 41 })],
  ['a drift in the same days', groupOf(GET, { of: 'drift' })],
  ['a further step of its series', groupOf(LIST, { onset: [15, 25], confirmed: 35 })],
])('it is not about %s', (_, other) => {
  expect(groupsOf(decision, [other, named])).toEqual([named]);
});
