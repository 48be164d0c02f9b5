import { gzipSync } from 'node:zlib';
import * as portable from '../formats/gunzip';
import * as native from './gunzip';

describe.each([
  ['in a browser', portable],
  ['in Node', native],
])('%s', (_, { gunzip }) => {
  const bytes = new Uint8Array(100_000).map((_, index) => index % 251);
  const inTwoMembers = Buffer.concat([gzipSync(bytes.subarray(0, 9)), gzipSync(bytes.subarray(9))]);

  test('a file comes back whole, up to the limit and no further', () => {
    expect(gunzip(inTwoMembers, bytes.length)).toEqual(bytes);
    expect(gunzip(inTwoMembers, bytes.length - 1)).toBeUndefined();
  });

  test('half a file is an error', () => {
    expect(() => gunzip(inTwoMembers.subarray(0, 200), bytes.length)).toThrow(/unexpected/);
  });
});
