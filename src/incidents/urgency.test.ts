/** What a title says, what is a change of the measurement, and what comes first. */
import { range } from 'd3-array';
import { builds, idOf, wobble } from '../../dev/support/builds';
import { engineOver, queryFor } from '../../test/support/engineOver';
import { findIncidents } from '../answers/incidents';

type Row = [name: string, unit: string, levelAt: (day: number) => number | undefined];

async function incidentsOf(rows: Row[], settings = {}) {
  const resultsOf = (day: number) =>
    rows.flatMap(([Name, unit, levelAt]) =>
      levelAt(day) === undefined ? [] : { name: Name, value: levelAt(day)! * wobble(day) ** 0.2, unit }
    );
  const { engine } = await engineOver(
    builds(90, (day) => ({ artifacts: { Work_load: resultsOf(day) } })),
    settings
  );
  return (await findIncidents(engine, queryFor(), {})).incidents;
}
const step = (at: number, before?: number, after?: number) => (day: number) => (day < at ? before : after);
const steady: Row = ['steady', 'ms', () => 10];
const many = (unit: string, levelAt: Row[2]) => range(6).map((index): Row => [`s${index}`, unit, levelAt]);

test.each<[Row, RegExp]>([
  [['boot', 's', step(40, 48, 61)], /^boot latency 48 s → 61 s \(\+2[67]%\) in load$/],
  [['boot', 'ms', step(40, 800, 2400)], /^boot latency 80\d ms → 2.4 s \(\+(199|200|201)%\) in load$/],
  [['heap', 'bytes', step(40, 2 ** 20, 150 * 2 ** 20)], /^heap memory 1 MiB → 150 MiB \(×15\d\) in load$/],
])('a title gives both levels of %j', async (row, title) => {
  expect(await incidentsOf([row])).toMatchObject([{ title: expect.stringMatching(title), verdict: 'regression' }]);
});

test.each<[string, Row[], string]>([
  ['a time that becomes 0', [steady, ['boot', 's', step(40, 48, 0)]], 'measurement'],
  ['one that leaves 0', [steady, ['boot', 's', step(40, 0, 48)]], 'measurement'],
  ['a thousandfold time', [['boot', 's', step(40, 0.05, 50)]], 'measurement'],
  ['many series that appear', [steady, ...many('ms', step(40, undefined, 5))], 'measurement'],
  ['many counts that grow tenfold', many('count', step(40, 50, 500)), 'measurement'],
  ['many latencies that grow tenfold', many('ms', step(40, 50, 500)), 'regression'],
  ['one series that vanishes', [steady, ['boot', 's', step(40, 48, undefined)]], 'change'],
])('%s gets its verdict', async (_, rows, verdict) => {
  const incidents = await incidentsOf(rows);
  expect(incidents).toMatchObject([{ verdict, status: 'open' }]);
  expect(incidents[0].title.startsWith('Measurement changed: ')).toBe(verdict === 'measurement');
});

test('an incident that takes back an earlier one says so', async () => {
  const [back, earlier] = await incidentsOf([['boot', 's', (day) => (day >= 30 && day < 60 ? 20 : 48)]]);
  expect([back.undoes?.id, earlier.undoes]).toEqual([earlier.id, undefined]);
  expect(back.title).toMatch(/, undoing the change of 2025-02-05$/);
});

describe('the order', () => {
  const rows: Row[] = [
    ['few calls', 'count', step(20, 1, 3.5)],
    ['many calls', 'count', step(32, 200, 300)],
    ['heap', 'MiB', step(44, 200, 500)],
    ['boot', 's', step(56, 48, 55)],
  ];
  const watches = [{ direction: 'up' }];
  const order = async (settings: object) =>
    (await incidentsOf(rows, settings)).map(({ members }) => members[0].labels.Name);

  test('is latency, resources and counts, and then size, absolute as well as relative', async () => {
    expect(await order({ alerts: { watches } })).toEqual(['boot', 'heap', 'many calls', 'few calls']);
  });

  test('follows a watch that raises or lowers a series', async () => {
    const own = [
      { where: ['Name=few calls'], priority: 'High' },
      { where: ['Name=boot'], priority: 'low' },
    ];
    expect(await order({ alerts: { watches: [...own, ...watches] } })).toEqual([
      'few calls',
      'heap',
      'many calls',
      'boot',
    ]);
  });

  test("puts first a series whose results state a limit, and dates a run by Prow's id", async () => {
    const results = (day: number) => ({
      JobDirCreationTime: '2030-01-01T00:00:00Z',
      VMIResult: {
        Values: {
          vmiCreationToRunningSecondsP95: { value: (day < 20 ? 48 : 61) * wobble(day) ** 0.1 },
          'UPDATE-pods-count': {
            value: (day < 35 ? 700 : 900) * wobble(day),
            thresholdResult: { thresholdValue: 1000 },
          },
        },
      },
    });
    const { engine } = await engineOver(
      Object.fromEntries(range(50).map((day) => [`load/${idOf(day)}/results.json`, JSON.stringify(results(day))]))
    );
    const { incidents } = await findIncidents(engine, queryFor(), {});
    expect(incidents.map(({ title, since }) => [title, new Date(since).toISOString().slice(0, 10)])).toEqual([
      [expect.stringMatching(/^UPDATE pods calls /), '2025-02-10'],
      ['VMI start-up p95 48 s → 61 s (+27%) in load', '2025-01-26'],
    ]);
  });
});
