import { tableNumbers } from '../../../test/support/tableNumbers';
import { readArtifact } from '../readArtifact';

async function read(...lines: string[]) {
  const { contents, problems } = await readArtifact(Buffer.from(lines.join('\n')), 'out.csv');
  const runs = contents.map(({ run }) => [run?.start && new Date(run.start).toISOString(), run?.commit]);
  return { numbers: contents.flatMap(({ tables }) => tableNumbers(tables)), runs, problems };
}

test('a wide table has its units in the header, and its parameters before the measures', async () => {
  const { numbers } = await read(
    'Name,rows,trial,p99 (ms),heap_MB,req/s,errors,threads',
    'a,10,1,5,64,900,0,4',
    'a,10,2,6,,,,4'
  );
  expect(numbers).toEqual([
    {
      'Name=a, rows=10, threads=4 p99 ms lower': 5,
      'Name=a, rows=10, threads=4 heap MB lower': 64,
      'Name=a, rows=10, threads=4 req/s req/s higher': 900,
      'Name=a, rows=10, threads=4 errors lower': 0,
    },
    { 'Name=a, rows=10, threads=4 p99 ms lower': 6 },
  ]);
});

test('a value may bring its unit, which is converted to that of its row', async () => {
  expect((await read('name,value,unit', 'a,12 ms,', 'b,1.5 s,ms', 'c,3 apples,ms')).numbers).toEqual([
    { 'Name=a value ms lower': 12, 'Name=b value ms lower': 1500 },
  ]);
});

test('a unit may have a full stop or wide letters', async () => {
  expect((await read('name,value,unit', 'a,1,ms.', 'b,２,ｍｓ')).numbers).toEqual([
    { 'Name=a value ms lower': 1, 'Name=b value ms lower': 2 },
  ]);
});

test('a no-break space is a space', async () => {
  expect((await read('name,value', 'log in,1', 'log\u00a0in\u200b,2')).numbers).toEqual([
    { 'Name=log in value': 1 },
    { 'Name=log in value': 2 },
  ]);
});

test.each([
  [
    ['a,1,ms', 'b,2,ms', 'Total,3,ms'],
    [1, 2],
  ],
  [
    ['a,1,ms', 'b,2,ms', 'TOTAL,9,'],
    [1, 2],
  ],
  [
    ['a,1,ms', 'b,2,ms', 'Total,9,ms'],
    [1, 2, 9],
  ],
  [
    ['Total,3,ms', 'a,1,ms', 'b,2,ms'],
    [3, 1, 2],
  ],
])('a total is told from a benchmark of that name in %j', async (lines, values) => {
  expect(Object.values((await read('name,value,unit', ...lines)).numbers[0])).toEqual(values);
});

describe('a column of times', () => {
  test.each([
    ['2026-03-04T10:30:00+01:00', '2026-03-14T09:30:00Z'],
    ['2026-03-04 10:30:00 +0100', '2026-03-14 09:30'],
    ['1772616600', '1773480600'],
    ['3/4/2026 9:30 AM', '3/14/2026 9:30 AM'],
    ['04/03/26 09:30', '14/03/26 09:30'],
    ['4.3.2026 9:30', '14.3.2026 9:30'],
    ['4 March 2026 09:30', '"Mar 14, 2026 09:30"'],
  ])('such as %s makes runs', async (first, second) => {
    expect((await read('time,name,value', `${first},a,1`, `${second},a,2`)).runs).toEqual([
      ['2026-03-04T09:30:00.000Z', undefined],
      ['2026-03-14T09:30:00.000Z', undefined],
    ]);
  });

  test('is refused where the day may be the month', async () => {
    await expect(read('date,name,value', '01/02/2026,a,1')).rejects.toThrow('"01/02/2026", the day or the month');
  });

  test('costs only the row whose time is none', async () => {
    expect(await read('date,name,value', '2026-03-04,a,1', '2026-02-31,a,2')).toMatchObject({
      numbers: [{ 'Name=a value': 1 }],
      problems: [expect.stringContaining('Row 3 has the time "2026-02-31"')],
    });
  });

  test('keeps the commits of one day in their order', async () => {
    expect((await read('date,commit,build_s', '2026-03-04,fff,1', '2026-03-04,aaa,2')).runs).toEqual([
      ['2026-03-04T00:00:00.000Z', 'fff'],
      ['2026-03-04T00:00:00.001Z', 'aaa'],
    ]);
  });

  test('that are seconds apart is the log of one run', async () => {
    const { runs, numbers } = await read('timestamp,latency_ms', '1772616600,1', '1772616640,2', '1772616680,3');
    expect([runs.length, numbers.flatMap(Object.values)]).toEqual([1, [1, 2, 3]]);
  });

  test('is not one that holds how long something took', async () => {
    expect((await read('name,time', 'a,12 ms')).numbers).toEqual([{ 'Name=a time ms lower': 12 }]);
  });
});
