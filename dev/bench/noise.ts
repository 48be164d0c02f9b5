// Seeded synthetic series, for the tests and benchmarks of the statistics.

interface Random {
  uniform: () => number;
  normal: () => number;
}

/** A Lehmer generator. The seed is scrambled first, since nearby seeds would give related streams. */
export function seeded(seed: number): Random {
  const modulus = 2 ** 31 - 1;
  const spread = Math.imul(seed + 1, 0x9e3779b1);
  let state = 1 + ((Math.imul(spread ^ (spread >>> 15), 0x2c1b3c6d) >>> 0) % (modulus - 1));
  const uniform = () => (state = (state * 48271) % modulus) / modulus;
  return { uniform, normal: () => Math.sqrt(-2 * Math.log(uniform())) * Math.sin(2 * Math.PI * uniform()) };
}

/** Each makes a source of values in which nothing changes. */
const QUIET_NOISE = {
  gaussian: (random) => () => 100 + 5 * random.normal(),
  lognormal: (random) => () => 100 * Math.exp(random.normal() / 2),
  spikes: (random) => () => (random.uniform() < 0.02 ? 150 : 100) + 5 * random.normal(),
  bimodal: (random) => () => (random.uniform() < 0.1 ? 130 : 100) + 2 * random.normal(),
  'heavy tails': (random) => () =>
    100 + (2 * random.normal()) / (Math.hypot(random.normal(), random.normal(), random.normal()) / Math.sqrt(3)),
  correlated: (random) => {
    let carried = random.normal();
    return () => 100 + 5 * (carried = carried / 2 + Math.sqrt(3 / 4) * random.normal());
  },
  quantised: (random) => () => Math.round(100 + 0.35 * random.normal()),
  'around zero': (random) => random.normal,
  'mostly zero': (random) => () => (random.uniform() < 0.1 ? Math.ceil(5 * random.uniform()) : 0),
} satisfies Record<string, (random: Random) => () => number>;

export type NoiseKind = keyof typeof QUIET_NOISE;
export const NOISE_KINDS = Object.keys(QUIET_NOISE) as NoiseKind[];

export function quietSeries(kind: NoiseKind, runs: number, seed: number): number[] {
  return Array.from({ length: runs }, QUIET_NOISE[kind](seeded(seed)));
}

/** Levels that each hold for some runs. */
export function plateaus(...levels: Array<[level: number, runs: number]>): number[] {
  return levels.flatMap(([level, runs]) => Array<number>(runs).fill(level));
}

export function ramp(from: number, to: number, runs: number): number[] {
  return Array.from({ length: runs }, (_, run) => from + ((to - from) * (run + 1)) / runs);
}

export function withNoise(levels: number[], deviation: number, seed: number): number[] {
  const random = seeded(seed);
  return levels.map((level) => level + deviation * random.normal());
}

export interface PlantedSeries {
  values: Array<number | null>;
  stepAt?: number;
}

/** A scalability job: 150 items of three correlated latencies, 350 other series, 5% failed runs, and three steps. */
export function syntheticJob(runs: number, seed: number): PlantedSeries[] {
  const random = seeded(seed);
  const stepAt = [0.2, 0.5, 0.6].map((from) => Math.floor(runs * (from + 0.25 * random.uniform())));
  const ran = Array.from({ length: runs }, (_, run) => random.uniform() >= 0.05 || stepAt.includes(run));
  const jitter = (levels: number[], spread: number) =>
    levels.map((level) => level * Math.exp(spread * random.normal()));
  const flat = plateaus([100, runs]);
  const stepped = (at: number, factor: number) => plateaus([100, at], [100 * factor, runs - at]);
  const latencies = (levels: number[]) => {
    const p50 = jitter(levels, 0.04);
    return [p50, jitter(p50, 0.02), jitter(p50, 0.03)];
  };
  const series = (all: number[][], at?: number) =>
    all.map((values) => ({ values: values.map((value, run) => (ran[run] ? value : null)), stepAt: at }));
  return [
    ...series(latencies(stepped(stepAt[0], 1.5)), stepAt[0]),
    ...series([jitter(stepped(stepAt[1], 1.3), 0.025)], stepAt[1]),
    ...series([jitter(stepped(stepAt[2], 0.85), 0.02)], stepAt[2]),
    ...series(Array.from({ length: 149 }, () => latencies(flat)).flat()),
    ...series(Array.from({ length: 348 }, (_, i) => jitter(flat, 0.015 + (0.085 * i) / 347))),
  ];
}
