import { gzipSync } from 'node:zlib';
import * as portable from '../results/index/gunzipPage';
import * as native from './gunzipPage';

describe.each([
  ['in a browser', portable],
  ['in Node', native],
])('%s', (_, { gunzipPage }) => {
  test.each([0, 3, 100_000])('a page of %d bytes comes back whole, in a buffer of its own', (size) => {
    const page = new Uint8Array(size).map((_, index) => index % 251);
    const unpacked = gunzipPage(gzipSync(page), size);
    expect(new Uint8Array(unpacked.buffer)).toEqual(page);
  });
});
