import { gzipSync } from 'node:zlib';
import * as portable from '../results/index/unpack';
import * as native from './unpack';

describe.each([
  ['in a browser', portable],
  ['in Node', native],
])('%s', (_, { gunzipPage, sha256Hex }) => {
  test('a digest is SHA-256', () => {
    expect(sha256Hex(Uint8Array.of(97, 98, 99))).toBe(
      'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad'
    );
  });

  test.each([0, 3, 100_000])('a page of %d bytes comes back whole, in a buffer of its own', (size) => {
    const page = new Uint8Array(size).map((_, index) => index % 251);
    const unpacked = gunzipPage(gzipSync(page), size);
    expect(new Uint8Array(unpacked.buffer)).toEqual(page);
  });
});
