/** The manual's readers, on what each harness wrote, less some measures and the machine's details. JMH's is synthetic. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { compileReader, readWithReaders } from '../../src/formats/userReaders';
import { readerSchema } from '../../src/model/readerSetting';
import { examplesOf } from '../support/docExamples';
import { tableNumbers } from '../support/tableNumbers';

const readers = examplesOf('yaml', ['docs/own-results.md'])
  .flatMap((yaml) => parse(yaml).readers)
  .map((reader) => compileReader(readerSchema.parse(reader)));

const K6 = {
  'Name=http_req_duration p50 ms lower': 0.944,
  'Name=http_req_duration p95 ms lower': 6.646,
  'Name=http_reqs value 1/s higher': 240.5,
  'Name=http_req_failed value ratio lower': 0,
};
const copy = (real: number, cpu: number) => ({
  'Name=BM_Copy/64 real ns lower': real,
  'Name=BM_Copy/64 cpu ns lower': cpu,
});
const sleeps = (short: number, long: number) => ({
  'Name=sleep 0.01 value s lower': short,
  'Name=sleep 0.02 value s lower': long,
});

test.each([
  ['k6-export.json', 'k6', [K6]],
  ['k6-summary.json', 'k6', [K6]],
  ['pytest.json', 'pytest', [{ 'Name=test_x.py::test_sort p50 s lower': 1.474e-6 }]],
  ['gbench.json', 'GoogleBenchmark', [copy(32.16, 32.03), copy(30.08, 29.94)]],
  [
    'jmh-result.json',
    'JMH',
    [{ 'Name=shop.Cart.total, items=10 thrpt ops/ms higher': 2501, 'Name=shop.Cart.save avgt us/op lower': 12.25 }],
  ],
  ['hyperfine.json', 'hyperfine', [sleeps(0.01262, 0.02165), sleeps(0.0117, 0.02167), sleeps(0.01163, 0.02158)]],
])('%s is read as %s', async (name, metric, samples) => {
  const path = join(__dirname, 'harnesses', name);
  const own = readers.filter((reader) => reader.matches(path));
  const [{ tables, ...rest }] = await readWithReaders(readFileSync(path), name, own);
  const rounded = JSON.stringify(tableNumbers(tables), (_, value) =>
    typeof value === 'number' ? Number(value.toPrecision(4)) : value
  );
  expect({ ...rest, samples: JSON.parse(rounded) }).toEqual({ metric, samples, problems: [] });
});
