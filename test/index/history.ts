/** Does ordinary things to a source and its index in a random order, and holds the index to a list of what was stored. */
import fc from 'fast-check';
import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { startOf } from '../../dev/support/builds';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { shardOf } from '../../src/indexer/chooseJobs';
import { pruneIndex } from '../../src/indexer/pruneIndex';
import { ask, index, numbered, plainResults } from './indexes';
import { stoppedAt } from './stoppedAt';

/** One job of numbered builds and one of plain files, which are in different shards of three. */
const [BUILDS, FILES] = ['a', 'd'];
const RULES = [[], [{ name: 'join', label: 'Name', pattern: 'login-[ab]', replacement: 'login' }]];

const place = fc.nat(3);
const kill = fc.option(fc.nat(14), { freq: 2, nil: undefined });
const step = fc.oneof(
  { weight: 6, arbitrary: fc.record({ write: fc.constantFrom(BUILDS, FILES), place }) },
  { weight: 1, arbitrary: fc.record({ remove: fc.constantFrom(BUILDS, FILES), place }) },
  { weight: 1, arbitrary: fc.record({ rules: fc.nat(RULES.length - 1) }) },
  { weight: 1, arbitrary: fc.record({ prune: fc.constantFrom('before', 'rawBefore'), daysAgo: fc.nat(8), kill }) },
  { weight: 5, arbitrary: fc.record({ shard: fc.constantFrom(undefined, 0, 1), verify: fc.boolean(), kill }) }
);

/** A run's values are its day and a half more, so each point tells which run it came from. */
class World {
  readonly tree = tempDir({ [`${BUILDS}/.keep`]: '', [`${FILES}/.keep`]: '' });
  readonly out = tempDir();
  day = 0;
  namingRules = RULES[0];
  /** From a run's path to its day. */
  readonly inSource = new Map<string, number>();
  /** Days that the index must have, and those that a killed command may or may not have left there. */
  readonly stored = new Set<number>();
  readonly perhaps = new Set<number>();
  readonly ids = new Map<number, string>();
  before = -Infinity;
  /** Days before this one lost their raw rows while a rule joined them. */
  joinedBefore = -Infinity;

  write(job: string, at: number): void {
    const day = ++this.day;
    const values = { 'login-a': day, 'login-b': day + 0.5 };
    const path = pathOf(job, at);
    writeFiles(this.tree, job === BUILDS ? numbered(at + 1, day, values, job) : { [path]: plainResults(values) });
    utimesSync(join(this.tree, path), new Date(startOf(day)), new Date(startOf(day)));
    this.inSource.set(path, day);
  }

  remove(job: string, at: number): void {
    rmSync(join(this.tree, pathOf(job, at)), { recursive: true, force: true });
    this.inSource.delete(pathOf(job, at));
  }

  async index(number?: number, verify = false, killAt = Infinity): Promise<void> {
    const shard = number === undefined ? undefined : { index: number, count: 3 };
    const options = { shard, verify, settings: { namingRules: this.namingRules } };
    const pass = async () => expect((await index(this.tree, this.out, options)).failures).toEqual([]);
    const wasKilled = await stoppedAt(killAt, 'a kill', pass);
    for (const [path, day] of this.inSource) {
      if (!shard || shardOf(path.split('/')[0], 3) === number) {
        (wasKilled || day < this.before ? this.perhaps : this.stored).add(day);
      }
    }
  }

  async prune(what: string, daysAgo: number, killAt = Infinity): Promise<void> {
    // Prune refuses an index that a kill has left in need of a pass.
    await this.index();
    const day = this.day - daysAgo;
    const wasKilled = await stoppedAt(killAt, 'a kill', () => pruneIndex(this.out, { [what]: startOf(day) }));
    if (what === 'rawBefore' && this.namingRules.length > 0) {
      this.joinedBefore = Math.max(this.joinedBefore, day);
    }
    if (what === 'before') {
      this.before = Math.max(this.before, day);
      for (const old of [...this.stored].filter((each) => each < day)) {
        this.stored.delete(old);
        this.perhaps[wasKilled ? 'add' : 'delete'](old);
      }
    }
  }

  /** Only a pass over every job is sure to have applied the rules. */
  async check(): Promise<void> {
    await this.index();
    const answer = await ask(this.out, { jobs: [], runs: { last: 1000 } }, { namingRules: this.namingRules }).catch(
      (error) => (this.stored.size === 0 ? { series: [], warnings: [] } : Promise.reject(error))
    );
    const points = answer.series.flatMap((series) => series.points).filter(({ value }) => value !== null);
    const days = points.map(({ value }) => Math.floor(value));
    expect(days.filter((day) => !this.stored.has(day) && !this.perhaps.has(day))).toEqual([]);
    expect(points.map(({ time }) => time)).toEqual(days.map(startOf));
    expect(new Set(points.map(({ value }) => value)).size).toBe(points.length);
    days.forEach((day, at) => this.ids.has(day) || this.ids.set(day, points[at].run.id));
    expect(points.map(({ run }) => run.id)).toEqual(days.map((day) => this.ids.get(day)));
    // Rows that were joined before their raw rows went cannot be parted, and show again under the rule that joined them.
    const isJoined = this.namingRules.length > 0;
    for (const day of [...this.stored].filter((each) => isJoined || each >= this.joinedBefore)) {
      const values = points.map(({ value }) => value).filter((value) => Math.floor(value) === day);
      expect(values.sort()).toEqual(isJoined ? [day + 0.5] : [day, day + 0.5]);
    }
  }
}

const pathOf = (job: string, at: number) => (job === BUILDS ? `${job}/${at + 1}` : `${job}/results-${'wxyz'[at]}.json`);

/** A pruned run is read again under a rule that joins its series, and is then overwritten. */
const READ_AGAIN_THEN_GONE = [
  { write: FILES, place: 1 },
  { write: FILES, place: 2 },
  { prune: 'rawBefore', daysAgo: 0 },
  { rules: 1 },
  { write: FILES, place: 1 },
];

export function holdToModel(numRuns: number, seed: number): Promise<void> {
  const property = fc.asyncProperty(fc.array(step, { minLength: 25, maxLength: 25 }), async (steps) => {
    const world = new World();
    for (const each of steps) {
      if ('write' in each) {
        world.write(each.write, each.place);
      } else if ('remove' in each) {
        world.remove(each.remove, each.place);
      } else if ('rules' in each) {
        world.namingRules = RULES[each.rules];
        await world.check();
      } else if ('prune' in each) {
        await world.prune(each.prune, each.daysAgo, each.kill);
      } else {
        await world.index(each.shard, each.verify, each.kill);
      }
    }
    for (world.namingRules of RULES) {
      await world.check();
    }
  });
  return fc.assert(property, { numRuns, seed, endOnFailure: true, examples: [[READ_AGAIN_THEN_GONE]] });
}
