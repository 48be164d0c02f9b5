import { inBatches } from './inBatches';

const KIB = 1024;

/** For each item, how many were started and not yet used when its turn came. */
async function heldAtEachTurn(sizes: number[], ahead: number) {
  let started = 0;
  const held: number[] = [];
  const load = async (at: number) => (started++, at);
  for await (const at of inBatches([...sizes.keys()], (each) => sizes[each], load, ahead)) {
    expect(at).toBe(held.length);
    held.push(started - at);
  }
  return held;
}

test.each([
  ['small items come together', [100 * KIB, 100 * KIB, 100 * KIB, 1], 0, [2, 1, 2, 1]],
  ['a large one, or one of unknown size, comes alone', [1, 300 * KIB, Infinity, 1], 0, [1, 1, 1, 1]],
  ['some stay on their way, whatever their size', Array(5).fill(Infinity), 2, [3, 3, 3, 2, 1]],
])('%s', async (_, sizes, ahead, held) => {
  expect(await heldAtEachTurn(sizes, ahead)).toEqual(held);
});

test('a failure is thrown in its turn', async () => {
  const load = async (at: number) => (at === 1 ? Promise.reject(new Error('lost')) : at);
  const results = inBatches([0, 1, 2], () => 1, load, 0);
  expect((await results.next()).value).toBe(0);
  await expect(results.next()).rejects.toThrow('lost');
});
