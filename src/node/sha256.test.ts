import * as portable from '../model/sha256';
import * as native from './sha256';

test.each([
  ['in a browser', portable],
  ['in Node', native],
])('%s, a digest is the SHA-256 of bytes, or of text as UTF-8', (_, { sha256Hex }) => {
  expect(sha256Hex(Uint8Array.of(97, 98, 99))).toBe('ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad');
  expect(sha256Hex('é\ud800')).toBe(sha256Hex(Uint8Array.of(0xc3, 0xa9, 0xef, 0xbf, 0xbd)));
});
