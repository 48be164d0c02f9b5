import fc from 'fast-check';
import { gzipSync } from 'node:zlib';
import { readOne } from '../../test/support/readOne';
import { tableNumbers } from '../../test/support/tableNumbers';
import { LIMITS } from '../model/limits';
import { UserError } from '../model/problems';
import { parseJson, readArtifact, UnknownShape } from './readArtifact';

const read = (body: string | Uint8Array, name = 'result.txt') => readOne(body, name);

const PERF_DATA = JSON.stringify({ dataItems: [{ data: { Perc99: 4 }, unit: 'ms', labels: { Verb: 'é' } }] }, null, 2);
const BENCHMARKS = 'pkg: é\nBenchmarkX-2\t10\t4 ns/op\n';

describe.each([PERF_DATA, BENCHMARKS])('sample %#', (text) => {
  const utf16 = () => Buffer.from(`\ufeff${text}`, 'utf16le');
  test.each<[string, string | Uint8Array]>([
    ['a byte order mark', `\ufeff${text}`],
    ['UTF-16', utf16()],
    ['big-endian UTF-16', utf16().swap16()],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['blank lines around', `\n\n${text}\n\n`],
    ['spaces for tabs', text.replaceAll('\t', '   ')],
    ['gzip', gzipSync(text)],
    ['gzip in two members', Buffer.concat([gzipSync(text.slice(0, 9)), gzipSync(text.slice(9))])],
  ])('reads the same with %s', async (_, body) => {
    expect((await read(text)).tables).toHaveLength(1);
    expect(await read(body)).toEqual(await read(text));
  });
});

test('keys may be in either case', async () => {
  const recased = { DataItems: [{ Data: { perc99: 4 }, UNIT: 'ms', Labels: { Verb: 'é' } }] };
  expect(await read(JSON.stringify(recased))).toEqual(await read(PERF_DATA));
});

test("the name's metric comes before the format's", async () => {
  expect((await read(PERF_DATA, 'Timer_load_2026-03-04T12:00:05Z.json')).metric).toBe('Timer_load');
  expect((await read(PERF_DATA, 'run1.json')).metric).toBe('PerfData');
});

test.each(['null\n', '{}', '[]', '{"dataItems":null}', '{"99":[]}'])(
  '%j has no tables and is no fault',
  async (body) => {
    expect(await read(body)).toMatchObject({ tables: [], problems: [] });
  }
);

test.each<[string, string | Uint8Array, RegExp]>([
  ['an empty file', ' \n', /empty/],
  ['a web page', '<!DOCTYPE html><html></html>', /HTML page/],
  ['truncated JSON', PERF_DATA.slice(0, 40), /cut short/],
  ['JSON cut after a brace', PERF_DATA.slice(0, -2), /cut short/],
  ['a trailing comma', '{"dataItems":[],}', /not valid JSON/],
  ['truncated gzip', gzipSync(PERF_DATA).subarray(0, 40), /gzip data is damaged/],
  ['items that are no list', '{"dataItems":7}', /not a list/],
  ['endless nesting', '['.repeat(5_000_000), /nests deeper/],
  ['deep nesting late in a file', `{"a":1,"dataItems":${'['.repeat(70)}${']'.repeat(70)}}`, /nests deeper/],
])('%s is refused with its cause', async (_, body, cause) => {
  await expect(read(body)).rejects.toThrow(cause);
  await expect(read(body)).rejects.toThrow(UserError);
  await expect(read(body)).rejects.not.toThrow(UnknownShape);
});

test.each(['{"kind":"Pod"}', '[1,2]', '{"pods":[{"name":"a"}]}', 'Benchmarks of 2026\nall went well'])(
  '%j is sound, but no result',
  async (body) => {
    await expect(read(body)).rejects.toThrow(UnknownShape);
  }
);

test('size is limited as stored and once inflated', async () => {
  await expect(readArtifact(new Uint8Array(LIMITS.artifactBytes + 1), 'a.json')).rejects.toThrow(/limit of 128 MiB/);
  const bomb = Buffer.concat(new Array(2000).fill(gzipSync(Buffer.alloc(2 ** 20))));
  expect(() => parseJson(bomb)).toThrow(/limit of 128 MiB/);
});

test('a small file that would make a huge sparse table is refused', async () => {
  const lines = Array.from({ length: 5000 }, (_, index) => `BenchmarkN${index} 1 1 unit${index}`);
  await expect(read(lines.join('\n'))).rejects.toThrow(/20,000,000 cells/);
});

test('many problems are cut to a few and a count', async () => {
  const { problems } = await read(JSON.stringify({ dataItems: new Array(100).fill(1) }));
  expect(problems.slice(5)).toEqual(['95 more were left out too.']);
});

test('__proto__ is a name like any other', async () => {
  const { tables } = await read('{"dataItems":[{"data":{"__proto__":1},"labels":{"__proto__":"a"}},{"data":{"x":2}}]}');
  expect(tableNumbers(tables)).toEqual([{ '__proto__=a __proto__': 1, x: 2 }]);
});

describe('whatever the input', () => {
  async function readsSoundlyOrRefuses(body: string | Uint8Array) {
    try {
      for (const { rowCount, labels, columns } of (await read(body)).tables) {
        [...labels, ...columns].forEach(({ values }) => expect(values).toHaveLength(rowCount));
        expect(columns.some(({ values }) => values.some((value) => Math.abs(value) === Infinity))).toBe(false);
      }
    } catch (error) {
      expect(error).toBeInstanceOf(UserError);
    }
  }

  test('JSON made of the words of results gives sound tables or a UserError', async () => {
    const words = fc.constantFrom(
      ...'dataItems data unit labels Count 99 50 Name CPU Mem Perc50 max schedulingLatency walFsyncDuration buckets +Inf APIServerMetrics apiserver_request_count metric value pods containers Container RestartCount failures past clusterMetrics availabilityPercentage quantileName metricName jobSummary __proto__ constructor'.split(
        ' '
      )
    );
    const { json } = fc.letrec((tie) => ({
      json: fc.oneof(
        { maxDepth: 4 },
        fc.oneof(words, fc.integer(), fc.constant(null)),
        fc.array(tie('json'), { maxLength: 3 }),
        { arbitrary: fc.dictionary(words, tie('json'), { minKeys: 1, maxKeys: 4 }), weight: 3 }
      ),
    }));
    await fc.assert(
      fc.asyncProperty(json, (value) => readsSoundlyOrRefuses(JSON.stringify(value))),
      { seed: 1, numRuns: 3000 }
    );
  });

  test('a damaged file gives sound tables or a UserError', async () => {
    const samples = fc.constantFrom(Buffer.from(PERF_DATA), Buffer.from(BENCHMARKS), gzipSync(PERF_DATA));
    await fc.assert(
      fc.asyncProperty(samples, fc.nat(150), fc.nat(20), fc.uint8Array({ maxLength: 4 }), (bytes, at, cut, added) =>
        readsSoundlyOrRefuses(Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + cut)]))
      ),
      { seed: 1, numRuns: 1000 }
    );
  });

  test("each container's usage lands in its own row, however the lists are ordered", async () => {
    const list = fc.uniqueArray(fc.record({ Name: fc.constantFrom(...'abcde'), CPU: fc.nat(), Mem: fc.constant(1) }), {
      selector: ({ Name }) => Name,
      minLength: 1,
    });
    await fc.assert(
      fc.asyncProperty(fc.record({ 50: list, 99: list }), async (usage) => {
        const [found] = tableNumbers((await read(JSON.stringify(usage))).tables);
        const expected = Object.entries(usage).flatMap(([percentile, entries]) =>
          entries.map(({ Name, CPU }) => [`PodName=${Name}, Resource=CPU p${percentile} cores lower`, CPU])
        );
        expect(
          Object.entries(found)
            .filter(([key]) => key.includes('=CPU '))
            .sort()
        ).toEqual(expected.sort());
      }),
      { seed: 1 }
    );
  });
});
