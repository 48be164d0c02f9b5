import { heapLimitMb } from './heapLimit';

test("a thread's heap fits in its container, and has a bound where the container has none", () => {
  expect([2 ** 30, 2 ** 33, 2 ** 64, 0, undefined].map(heapLimitMb)).toEqual([512, 1536, 1536, 1536, 1536]);
});
