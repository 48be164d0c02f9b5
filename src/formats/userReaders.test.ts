import { tableNumbers } from '../../test/support/tableNumbers';
import { checkReaders, compileReader, readWithReaders } from './userReaders';

const readerOf = (jsonata: string, metric = 'Own', files = '*.json') => compileReader({ files, metric, jsonata });
const BODY = { tests: [{ id: 'a-1', ms: 4 }], rss: 9 };

async function read(readers, json: unknown = BODY) {
  const { contents } = await readWithReaders(Buffer.from(JSON.stringify(json)), 'out.json', readers);
  return contents.map(({ metric, tables }) => [metric, ...tableNumbers(tables)]);
}

afterEach(() => jest.restoreAllMocks());

test.each([
  ['k6.json', 'gs://bucket/logs/job/1/artifacts/k6.json', true],
  ['k6.json', '/data/job/my-k6.json', false],
  ['*.json', '/home/.cache/job/a.json.gz', true],
  ['load/*.json', 'C:\\results\\load\\a.json', true],
  ['load/*.json', '/results/load/1/a.json', false],
  ['./load/**/{a,b}.json', '/results/load/1/artifacts/b.json', true],
])('the glob %s matches %s: %s', (files, path, matches) => {
  expect(readerOf('$', 'Own', files).matches(path)).toBe(matches);
});

test('each reader that finds rows gives its metric', async () => {
  const readers = [
    readerOf('tests.{"name": id, "value": ms, "unit": "ms"}', 'Time'),
    readerOf('benchmarks.{"name": name, "value": mean}', 'Other'),
    readerOf('{"name": "rss", "value": rss}', 'Memory'),
  ];
  expect(await read(readers)).toEqual([
    ['Time', { 'Name=a-1 value ms lower': 4 }],
    ['Memory', { 'Name=rss value': 9 }],
  ]);
});

test('a file in which a reader finds nothing is read as it would have been, or else named', async () => {
  const readers = [readerOf('benchmarks.{"name": name, "value": mean}')];
  expect(await read(readers, [{ name: 'a', value: 1 }])).toEqual([['Results', { 'Name=a value': 1 }]]);
  await expect(read(readers)).rejects.toThrow('The reader of Own finds no rows in the file.');
});

test('the empty list has a file ignored', async () => {
  expect(await read([readerOf('[]')])).toEqual([]);
});

test('patterns work, and one that would backtrack for ever ends', async () => {
  const name = '$replace(id, /-(\\d)/, "#$1") & $contains($pad("", 60, "a") & "!", /^(a+)+$/)';
  expect(await read([readerOf(`tests.{"name": ${name}, "value": ms}`)])).toEqual([
    ['Own', { 'Name=a#1false value': 4 }],
  ]);
});

test.each([
  ['($f := function($n) { 1 + $f($n) }; $f(1))', /deeper than the limit of 500/],
  ['[1..5000000]', /limit of 1,000,000 items/],
  ['rss + "x"', /The reader of Own failed at character 5: /],
])('%s is stopped', async (jsonata, cause) => {
  await expect(read([readerOf(jsonata)])).rejects.toThrow(cause);
});

test('an endless loop runs out of time, and after two files is not tried on the next', async () => {
  let clock = 0;
  jest.spyOn(Date, 'now').mockImplementation(() => (clock += 10));
  const readers = [readerOf('($f := function() { $f() }; $f())')];
  const timeTaken = async () => {
    const before = clock;
    await expect(read(readers)).rejects.toThrow('takes longer than the limit of 3 s');
    return clock - before > 3000;
  };
  expect([await timeTaken(), await timeTaken(), await timeTaken()]).toEqual([true, true, false]);
});

test('a slip of the pen is found before any file is read', async () => {
  await expect(checkReaders([{ files: '*', metric: 'k6', jsonata: 'tests.{"name" id}' }])).rejects.toThrow(
    /The reader of k6 is not valid JSONata at character \d+/
  );
});
