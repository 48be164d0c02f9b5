/**
 * Plants growth in real CPU profiles, and counts how often its function and its commit come first.
 *
 * A run is the real profile drawn anew: each stack's count is Poisson. Its mean varies from run to run, by a factor for
 * the whole, one for each function that stacks start in, and one for each that they end in.
 */
import { range, shuffler, sum } from 'd3-array';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { Profile as Pprof } from 'pprof-format';
import { grownFunctions } from '../../../src/analysis/growth/grownFunctions';
import { EXPLAIN_TUNING } from '../../../src/analysis/tuning';
import { stableName } from '../../../src/formats/pprof/pprof';
import { rankCommits } from '../../../src/incidents/suspects/rank';
import { rankByFunctions } from '../../../src/incidents/suspects/rankByFunctions';
import type { Profile } from '../../../src/model/profile';
import { ProfileBuilder } from '../../../src/model/profileBuilder';
import type { Commit } from '../../../src/model/repository';
import { touchedFunctions } from '../../../src/node/touchedFunctions';
import { seeded } from '../noise';
import { atLeast, atMost, type Row } from '../printRows';

const NOISE = { whole: 0.1, entry: 0.05, leaf: 0.05, erratic: 0.3 };
/** In the harder trials, one function in so many has the erratic noise, as a garbage collector has. */
const ERRATIC_ONE_IN = 10;
const COMMITS = 30;
/** Drawn once for each real profile, to serve as the runs in which nothing was planted. */
const QUIET_RUNS = 40;
const SIZES = [0.005, 0.002, 0.001];

interface Source {
  functions: Array<{ name: string; file: string }>;
  stacks: Array<{ frames: number[]; count: number }>;
}

const random = seeded(23);
const pick = <T>(some: T[]) => some[Math.floor(random.uniform() * some.length)];
const shuffle = shuffler(random.uniform);

function poisson(mean: number): number {
  let count = 0;
  for (let time = -Math.log(random.uniform()); time < mean; time -= Math.log(random.uniform())) {
    count++;
  }
  return count;
}

function sourceOf(path: string): Source {
  const { function: all, location, sample, stringTable } = Pprof.decode(gunzipSync(readFileSync(path)));
  const text = (index: number | bigint) => stringTable.strings[Number(index)];
  const named = all.map(({ name, filename }) => ({ name: stableName(text(name)), file: text(filename) }));
  const functions = [...new Map(named.map((each) => [each.name, each])).values()];
  const positions = new Map(functions.map(({ name }, at) => [name, at]));
  const numbers = new Map(all.map(({ id }, at) => [id, positions.get(named[at].name) ?? 0]));
  const lines = new Map(
    location.map(({ id, line }) => [id, line.map(({ functionId }) => numbers.get(functionId) ?? 0)])
  );
  const stacks = sample.map(({ locationId, value }) => ({
    frames: locationId.flatMap((id) => lines.get(id) ?? []).reverse(),
    count: Number(value[0]),
  }));
  return { functions, stacks: stacks.filter(({ frames }) => frames.length > 0) };
}

function draw({ functions, stacks }: Source, hasErratic = false): Profile {
  const builder = new ProfileBuilder();
  functions.forEach(({ name, file }) => builder.numberOf(name, file));
  const factor = (noise: number) => Math.exp(noise * random.normal());
  const [whole, entries, leaves] = [
    factor(NOISE.whole),
    functions.map((_, at) => factor(hasErratic && at % ERRATIC_ONE_IN === 0 ? NOISE.erratic : NOISE.entry)),
    functions.map((_, at) => factor(hasErratic && at % ERRATIC_ONE_IN === 0 ? NOISE.erratic : NOISE.leaf)),
  ];
  for (const { frames, count } of stacks) {
    const drawn = poisson(count * whole * entries[frames[0]] * leaves[frames[frames.length - 1]]);
    if (drawn > 0) {
      builder.addStack(frames, drawn);
    }
  }
  return builder.finish({ unit: 'cores', weight: 3000, grain: 1 });
}

/** `self` makes a function's own code slower. `calls` makes it call everything more often. */
type Planting = 'self' | 'calls';

function planted(source: Source, how: Planting, size: number) {
  const { stacks, functions } = source;
  const isHit = (target: number, frames: number[]) =>
    how === 'self' ? frames.at(-1) === target : frames.includes(target);
  const hasGoSource = (number: number) =>
    /\.go$/.test(functions[number].file) && !/\.(glob|init)\./.test(functions[number].name);
  const target = pick(
    [...new Set(stacks.flatMap(({ frames }) => (how === 'self' ? frames.slice(-1) : frames)))].filter(hasGoSource)
  );
  const countOf = (some: Source['stacks']) => sum(some, ({ count }) => count);
  const factor = 1 + (size * countOf(stacks)) / countOf(stacks.filter(({ frames }) => isHit(target, frames)));
  const grown = stacks.map(({ frames, count }) => ({ frames, count: isHit(target, frames) ? count * factor : count }));
  return { target: functions[target], source: { functions, stacks: grown } };
}

/** As `git log -U0` would show an edit of that function. */
function commitTo({ name, file }: Source['functions'][number], id: string): Commit {
  const [, first = '', second] = name.replace(/^.*\/|(\.func)+$|-fm$/g, '').split('.');
  const declaration = second ? `func (r ${first.replace(/[()]/g, '')}) ${second}() {` : `func ${first}() {`;
  const path = file.replace(/^.*\/vendor\//, 'staging/src/').replace(/^\/.*?\/(?=pkg\/|src\/)/, '');
  const patch = `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -9 +9 @@ ${declaration}\n-\tx()\n+\ty()\n`;
  return { commit: id, pr: null, title: 'Tidy up', paths: [path], diff: '', functions: touchedFunctions(patch) };
}

/** The values that switch each rule off, or loosen it. */
const RULES: Array<Partial<typeof EXPLAIN_TUNING>> = [
  { growthZ: 3 },
  { runsToTellNoise: 3 },
  { typicalFunctions: 0 },
  { unexplainedShare: 0 },
];

/** What is found as tuned, and then under each of the rules' other values. */
function grownUnder(rules: typeof RULES, before: Profile[], after: Profile[]) {
  const usual = { ...EXPLAIN_TUNING };
  return [{}, ...rules].map((off) => {
    Object.assign(EXPLAIN_TUNING, off);
    const grown = grownFunctions(before, after);
    Object.assign(EXPLAIN_TUNING, usual);
    return grown;
  });
}

/** With `withRules`, it also prints what each rule is worth, in points of each measure. */
export function plantedRows(paths: string[], trials: number, withRules: boolean): Row[] {
  const rules = withRules ? RULES : [];
  const sources = paths.map(sourceOf).map((source) => ({
    source,
    quiet: range(QUIET_RUNS).map(() => draw(source)),
    erratic: range(QUIET_RUNS).map(() => draw(source, true)),
  }));

  /** `outcomes` has, for each trial, an entry as tuned and one for each rule. */
  function percent(name: string, outcomes: boolean[][]): [name: string, value: number] {
    const [value, ...others] = outcomes[0].map((_, at) => (100 * sum(outcomes, (each) => +each[at])) / outcomes.length);
    others.forEach((other, at) => other !== value && console.log(rules[at], name, other - value));
    return [name, value];
  }

  function found(how: Planting, size: number, runs: number) {
    const outcomes = range(trials).map(() => {
      const { source, quiet } = pick(sources);
      const { target, source: changed } = planted(source, how, size);
      const after = range(runs).map(() => draw(changed));
      const others = range(COMMITS - 1).map(() => pick(source.functions.filter((each) => each !== target)));
      const commits = shuffle([commitTo(target, 'culprit'), ...others.map((each) => commitTo(each, 'other'))]);
      const candidates = rankCommits(commits, []);
      return grownUnder(rules, shuffle(quiet).slice(0, runs), after).map((grown) => ({
        function: grown.at(0)?.name === target.name,
        commit: rankByFunctions(candidates, grown)[0].commit === 'culprit',
      }));
    });
    return (first: 'function' | 'commit') =>
      percent(
        `${100 * size}% in ${how}, ${runs} runs a side: % with the ${first} first`,
        outcomes.map((trial) => trial.map((each) => each[first]))
      );
  }

  const pools = {
    quiet: () => pick(sources).quiet,
    erratic: () => pick(sources).erratic,
    // As where a profile is taken now in one phase of a test, and now in another.
    mixed: () =>
      shuffle([...sources])
        .slice(0, 2)
        .flatMap(({ quiet }) => quiet),
  };

  function namedInVain(pool: keyof typeof pools, [before, after]: number[]): Row {
    const outcomes = range(trials).map(() => {
      const runs = shuffle(pools[pool]());
      return grownUnder(rules, runs.slice(0, before), runs.slice(-after)).map(({ length }) => length > 0);
    });
    return atMost(
      ...percent(`Nothing planted, ${pool}, ${before} and ${after} runs: % that name a function`, outcomes),
      5
    );
  }

  const [own, ofFew, inCalls] = [found('self', 0.02, 10), found('self', 0.02, 3), found('calls', 0.02, 10)];
  return [
    ...[own, ofFew].flatMap((each) => [atLeast(...each('function'), 90), atLeast(...each('commit'), 80)]),
    // Where one callee takes all that a function calls, that callee is the deepest to explain it, and is named.
    atLeast(...inCalls('function')),
    atLeast(...inCalls('commit'), 80),
    ...SIZES.map((size) => atLeast(...found('self', size, 10)('function'))),
    ...[
      [10, 10],
      [3, 3],
      [10, 1],
      [3, 1],
      [2, 1],
      [1, 1],
    ].flatMap((sides) => (['quiet', 'erratic', 'mixed'] as const).map((pool) => namedInVain(pool, sides))),
  ];
}
