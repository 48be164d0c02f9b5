/** Writes synthetic pprof files. */
import { gzipSync } from 'node:zlib';
import { Profile, StringTable } from 'pprof-format';

export interface Frame {
  name: string;
  file?: string;
}

export interface Stack {
  /** The outermost first. Those in a list were inlined into its first. */
  frames: Array<Frame | Frame[]>;
  samples: number;
}

/** A sample of CPU is 10 ms, and one of the heap 512 KiB, as in Go. */
const KINDS = {
  cpu: { type: 'cpu', unit: 'nanoseconds', period: 10_000_000 },
  heap: { type: 'inuse_space', unit: 'bytes', period: 2 ** 19 },
  mutex: { type: 'delay', unit: 'nanoseconds', period: 1_000_000 },
};

export function pprofFile(stacks: Stack[], kind: keyof typeof KINDS = 'cpu', seconds = 30): Uint8Array {
  const stringTable = new StringTable();
  const text = (value: string) => stringTable.dedup(value);
  const functions = new Map<string, { id: number; name: number; filename: number }>();
  const locations = new Map<string, { id: number; line: Array<{ functionId: number }> }>();

  function lineOf({ name, file = '' }: Frame) {
    const known = functions.get(name) ?? { id: functions.size + 1, name: text(name), filename: text(file) };
    functions.set(name, known);
    return { functionId: known.id };
  }

  function locationOf(frame: Frame | Frame[]): number {
    const key = Array.isArray(frame) ? frame.map(({ name }) => name).join('\n') : frame.name;
    const known = locations.get(key) ?? { id: locations.size + 1, line: [frame].flat().map(lineOf).reverse() };
    locations.set(key, known);
    return known.id;
  }

  const { type, unit, period } = KINDS[kind];
  const sample = stacks.map(({ frames, samples }) => ({
    locationId: frames.map(locationOf).reverse(),
    value: [samples, samples * period],
  }));
  const sampled = { type: text(type), unit: text(unit) };
  const profile = new Profile({
    ...{ stringTable, sample, period, periodType: sampled },
    sampleType: [{ type: text('samples'), unit: text('count') }, sampled],
    function: [...functions.values()],
    location: [...locations.values()],
    durationNanos: kind === 'cpu' ? seconds * 1e9 : 0,
  });
  return gzipSync(profile.encode(), { level: 1 });
}

/** From samples by stack, as in `{'main;serve': 3}`. Each function is in a file of its own. */
export function stacksOf(folded: Record<string, number>): Stack[] {
  const frameOf = (name: string) => ({ name, file: `/src/app/${name.split(/\W/).at(-1)}.go` });
  return Object.entries(folded).map(([stack, samples]) => ({ frames: stack.split(';').map(frameOf), samples }));
}
