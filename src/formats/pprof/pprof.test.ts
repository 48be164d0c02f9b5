import { gunzipSync, gzipSync } from 'node:zlib';
import { pprofFile, stacksOf } from '../../../dev/support/pprofFile';
import { LIMITS } from '../../model/limits';
import { profileIn, withRest } from '../../model/profile';
import { readArtifact } from '../readArtifact';
import { stableName } from './pprof';

const tablesOf = async (bytes: Uint8Array) => (await readArtifact(bytes, 'server.pprof')).contents[0].tables;

async function costsOf(bytes: Uint8Array) {
  const profile = profileIn(await tablesOf(bytes));
  const rows = withRest(profile, profile.functions).map(({ name, self, total }) => [name, [self, total]]);
  return { unit: profile.unit, ...Object.fromEntries(rows) };
}

test('CPU is in cores: sampled seconds over the duration', async () => {
  const bytes = pprofFile(stacksOf({ main: 500, 'main;serve': 1500 }), 'cpu', 10);
  expect(await costsOf(bytes)).toEqual({ unit: 'cores', main: [0.5, 2], serve: [1.5, 1.5] });
  expect(await costsOf(gunzipSync(bytes))).toEqual(await costsOf(bytes));
});

test('a heap is in bytes, and waiting for locks in seconds', async () => {
  const stacks = stacksOf({ main: 2000 });
  expect(await costsOf(pprofFile(stacks, 'heap'))).toEqual({ unit: 'bytes', main: [1000 * 2 ** 20, 1000 * 2 ** 20] });
  expect(await costsOf(pprofFile(stacks, 'mutex'))).toEqual({ unit: 's', main: [2, 2] });
});

test('a profile in seconds keeps its call tree, and costs no warning', async () => {
  const { contents, problems } = await readArtifact(pprofFile(stacksOf({ main: 2000 }), 'mutex'), 'mutex.pprof');
  expect(problems).toEqual([]);
  expect(profileIn(contents[0].tables).calls).toEqual([
    { parent: -1, function: -1, self: 0, total: 2000 },
    { parent: 0, function: 0, self: 2000, total: 2000 },
  ]);
});

test('inlined frames count, and recursion counts once', async () => {
  const [main, walk, visit] = ['main', 'walk', 'visit'].map((name) => ({ name }));
  const stacks = [
    { frames: [main, walk, walk, [walk, visit]], samples: 100 },
    { frames: [main, [walk, visit], walk], samples: 200 },
  ];
  expect(await costsOf(pprofFile(stacks, 'cpu', 1))).toEqual({
    unit: 'cores',
    main: [0, 3],
    walk: [2, 3],
    visit: [1, 3],
  });
});

test.each([
  ['k8s.io/kubernetes/vendor/k8s.io/apiserver/pkg/server.Run', 'k8s.io/apiserver/pkg/server.Run'],
  ['vendor/golang.org/x/net/http2/hpack.(*Encoder).WriteField', 'golang.org/x/net/http2/hpack.(*Encoder).WriteField'],
  ['app.(*Server).Run.func12.3', 'app.(*Server).Run.func'],
  ['app.Run.gowrap2', 'app.Run.gowrap'],
  ['app.func1Name', 'app.func1Name'],
  ['example.com/multivendor/app.sha256', 'example.com/multivendor/app.sha256'],
])('%s is named %s', (name, stable) => {
  expect(stableName(name)).toBe(stable);
});

test('the largest functions are rows, and the rest add up to the whole', async () => {
  const folded = Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`main;f${at}`, at + 1]));
  const [{ labels, columns }] = await tablesOf(pprofFile(stacksOf(folded), 'cpu', 1));
  expect(labels[0].values).toHaveLength(102);
  expect(labels[0].values).toEqual(expect.arrayContaining(['main', 'f399', 'f300', '(other)']));
  expect(columns[0].values.reduce((sum, self) => sum + self)).toBeCloseTo(802);
});

const sound = gunzipSync(pprofFile(stacksOf({ 'main;serve': 3 })));

test.each([
  ["a server's answer", Buffer.from('404 page not found\n'), /holds "404 page not found"/],
  ['half a profile', sound.subarray(0, sound.length / 2), /damaged/],
  ['a difference of profiles', pprofFile(stacksOf({ main: -3 })), /negative samples/],
  ['an oversize profile', gzipSync(Buffer.alloc(LIMITS.profileBytes + 1)), /limit of 16 MiB/],
])('%s is refused', async (_, bytes, message) => {
  await expect(tablesOf(bytes)).rejects.toThrow(message);
});
