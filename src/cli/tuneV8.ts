import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';
import { MIB } from '../model/units';

/** Both halves together, as in Node 20. */
const ENOUGH_BYTES = 32 * MIB;

let isCapped = false;

/**
 * Node 24 lets parsing grow the heap's young generation to four times Node 20's, which adds 100 MB to an index's peak
 * and gains nothing. Its limit is fixed at start-up, but its growth can be stopped; call this as work goes on.
 */
export function capYoungGeneration(): void {
  const young = isCapped ? undefined : getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
  if (young && young.space_size >= ENOUGH_BYTES) {
    setFlagsFromString('--semi-space-growth-factor=1');
    isCapped = true;
  }
}

/**
 * Node 20 has no middle tier of compiler, and spends a quarter of a pass's CPU, and 15 MB, on optimising code that is
 * only warm. Later versions have one, and lack the second flag.
 */
export function compileLess(): void {
  if (process.versions.node.startsWith('20.')) {
    setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
    setFlagsFromString('--interrupt-budget=600000');
  }
}
