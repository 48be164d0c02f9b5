import { readOne } from '../../../test/support/readOne';
import { tableNumbers } from '../../../test/support/tableNumbers';

async function read(body: string | Uint8Array, name: string) {
  const { metric, tables, problems } = await readOne(body, name);
  return { metric, numbers: tableNumbers(tables), problems };
}
const json = (...rows: unknown[]) => read(JSON.stringify(rows), 'out.json');
const csv = (...lines: string[]) => read(lines.join('\n'), 'out.csv');
const valuesOf = ({ numbers }) => Object.values(numbers[0] ?? {});

describe('JSON', () => {
  test('a row needs only a name and a value', async () => {
    expect(await json({ name: 'size', value: 3 })).toEqual({
      metric: 'Results',
      numbers: [{ 'Name=size value': 3 }],
      problems: [],
    });
  });

  test('unit, stat, direction and labels are kept, and a row that comes again is another sample', async () => {
    const row = { name: 'hits', unit: '%', stat: 'P99', better: 'Higher', labels: { zone: 'a' } };
    expect((await json({ ...row, value: 1 }, { ...row, stat: 'min', value: 2 }, { ...row, value: 3 })).numbers).toEqual(
      [
        { 'Name=hits, zone=a p99 % higher': 1, 'Name=hits, zone=a min % higher': 2 },
        { 'Name=hits, zone=a p99 % higher': 3 },
      ]
    );
  });

  test("github-action-benchmark's notes on a value make no labels", async () => {
    const { numbers } = await json(
      { name: 'Heap', unit: 'Megabytes', value: 100, range: '3', extra: 'pid 4711' },
      { name: 'Parse', unit: 'ops/sec', value: 50 }
    );
    expect(numbers).toEqual([{ 'Name=Heap value Megabytes lower': 100, 'Name=Parse value ops/sec higher': 50 }]);
  });

  test.each([
    [{ value: 2 }, /no "name"/],
    [{ name: 'b' }, /no "value"/],
    [{ name: 'b', value: 'fast' }, /"fast", which is not a number/],
    [{ name: 'b', value: 2, labels: 'x=y' }, /not an object/],
  ])('the row %j costs only itself', async (row, cause) => {
    const result = await json({ name: 'a', value: 1 }, row);
    expect([valuesOf(result), result.problems]).toEqual([[1], [expect.stringMatching(cause)]]);
  });

  test('a value may bring its unit', async () => {
    expect((await json({ name: 'a', value: '12 ms' })).numbers).toEqual([{ 'Name=a value ms lower': 12 }]);
  });

  test('a bare NaN or Infinity costs only that number, and text keeps those words', async () => {
    const body =
      '[{"name": "NaN \\" -Infinity", "value": 1}, {"name": "b", "value": NaN}, {"name": "c", "value": -Infinity}]';
    expect((await read(body, 'out.json')).numbers).toEqual([{ 'Name=NaN " -Infinity value': 1 }]);
  });

  test('a direction that is neither is not guessed', async () => {
    expect(await json({ name: 'a', value: 1, unit: 'ms', better: 'bigger' })).toMatchObject({
      numbers: [{ 'Name=a value ms': 1 }],
      problems: [expect.stringContaining('Write lower or higher')],
    });
  });
});

describe('CSV', () => {
  test.each([
    ['commas', ['name,value,unit,zone', 'login,1234.5,ms,a', '"x, y",7,ms,b']],
    ['semicolons and decimal commas', ['name;value;unit;zone', 'login;1234,5;ms;a', 'x, y;7;ms;b']],
    ['grouped digits', ['name;value;unit;zone', 'login;1.234,5;ms;a', 'x, y;7,0;ms;b']],
    ['quoted, grouped digits', ['name,value,unit,zone', 'login,"1,234.50",ms,a', '"x, y",7,ms,b']],
    ['narrow spaces', ['name\tvalue\tunit\tzone', 'login\t1\u202f234,5\tms\ta', 'x, y\t7\tms\tb']],
    [
      'a title and empty rows',
      ['Q3; final,,,', ',,,', 'name,value,unit,zone', 'login,1234.5,ms,a', '', '"x, y",7,ms,b'],
    ],
    ["Excel's hint, and CRLF", ['\ufeffsep=;\r', 'name;value;unit;zone\r', 'login;1234,5;ms;a\r', 'x, y;7;ms;b\r']],
    ['capitals, spaces and another order', [',zone, Value ,NAME,Unit,', ',a, 1234.5 , login,ms,', ',b,7,"x, y",ms,']],
    ['units in the cells', ['name,value,unit,zone', 'login,1234.5 ms,ms,a', '"x, y",7ms,ms,b']],
    ['two files joined', ['name,value,unit,zone', 'login,1234.5,ms,a', 'name,value,unit,zone', '"x, y",7,ms,b']],
  ])('reads the same with %s', async (_, lines) => {
    expect(await csv(...lines)).toEqual({
      metric: 'Results',
      numbers: [{ 'Name=login, zone=a value ms lower': 1234.5, 'Name=x, y, zone=b value ms lower': 7 }],
      problems: [],
    });
  });

  test.each([
    [['name,value', 'a,1.250'], [1.25]],
    [['name;value', 'a;1,250'], [1.25]],
    [
      ['name;value', 'a;1.250', 'b;0,5'],
      [1250, 0.5],
    ],
    [
      ['name;value', 'a;1.250', 'b;0.5'],
      [1.25, 0.5],
    ],
    [
      ['name,value', 'a,"1,250"', 'b,0.5'],
      [1250, 0.5],
    ],
  ])('the separator or the other numbers tell the decimal mark of %j', async (lines, values) => {
    expect(valuesOf(await csv(...lines))).toEqual(values);
  });

  test.each([
    ['a,"1,250"', /Row 3 .* may be 1.25 or 1250/],
    ['a,12,5', /Row 3 has more cells/],
    ['a,#DIV/0!', /Row 3 .*not a number/],
    [',4', /Row 3 has no name/],
  ])('the row %s is left out, and named', async (row, cause) => {
    const result = await csv('name,value', 'good,1', row);
    expect([valuesOf(result), result.problems]).toEqual([[1], [expect.stringMatching(cause)]]);
  });

  test('an empty value is a gap', async () => {
    expect(await csv('name,value', 'a,', 'b,n/a', 'c,0')).toMatchObject({
      numbers: [{ 'Name=c value': 0 }],
      problems: [],
    });
  });

  test.each([
    [['name,value', '"a,1', 'b,2'], /Row 2 has a quote/],
    [['name,value,Value', 'a,1,2'], /Two columns are called "value"/],
    [['test,score', 'a,1'], /columns "name" and "value"/],
    [['name,value', 'a,1\n'.repeat(200_000)], /limit of 200,000 rows/],
  ])('file %# is refused', async (lines, cause) => {
    await expect(csv(...lines)).rejects.toThrow(cause);
  });
});
