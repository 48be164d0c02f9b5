/** Small artifacts cost a tenth less in a batch, where each step runs many times in a row. More holds more in memory. */
const BATCH_BYTES = 256 * 1024;

/**
 * Loads items a batch at a time, and yields them in order, so that the same runs always give the same files. An item
 * that is larger than a batch comes alone. `ahead` more are kept on their way, which hides a bucket's latency.
 */
export async function* inBatches<Item, Result>(
  items: Item[],
  bytesOf: (item: Item) => number,
  load: (item: Item) => Promise<Result>,
  ahead: number
): AsyncGenerator<Result> {
  const loading: Array<Promise<Result>> = [];
  let bytes = 0;
  for (const item of items) {
    const size = bytesOf(item);
    if (bytes + size > BATCH_BYTES) {
      yield* loading.splice(0, loading.length - ahead);
      bytes = 0;
    }
    bytes += size;
    const result = load(item);
    // A failure is thrown when its turn comes.
    result.catch(() => undefined);
    loading.push(result);
  }
  yield* loading;
}
