/** Adds up call stacks, or whole profiles, to one profile of a bounded size. */
import { compareText } from './labels';
import { LIMITS } from './limits';
import { UserError } from './problems';
import type { Call, Profile, ProfiledFunction } from './profile';

/** With these, a profile takes about 100 kB in an index. An API server's has some 3,000 functions. */
const KEPT = { functions: 5_000, calls: 4_000 };

interface Node extends Call {
  /** Most calls have one callee, which needs no map. */
  first: Node | undefined;
  others: Map<number, Node> | undefined;
  position: number;
}

export class ProfileBuilder {
  private readonly functions: ProfiledFunction[] = [];
  private readonly numbers = new Map<string, number>();
  /** For each function, the last stack that counted towards its total. */
  private readonly countedIn: number[] = [];
  private stackCount = 0;
  private readonly nodes: Node[] = [];
  private readonly root = this.newNode(-1, -1);

  /** The number by which stacks name a function. */
  numberOf(name: string, file: string): number {
    let number = this.numbers.get(name);
    if (number === undefined) {
      this.numbers.set(name, (number = this.functions.push({ name, file, self: 0, total: 0 }) - 1));
      this.countedIn.push(0);
    }
    return number;
  }

  /** The outermost function comes first. One that is on the stack twice counts once. */
  addStack(stack: number[], cost: number): void {
    const id = ++this.stackCount;
    let node = this.root;
    node.total += cost;
    for (const number of stack) {
      node = this.callee(node, number);
      node.total += cost;
      if (this.countedIn[number] !== id) {
        this.countedIn[number] = id;
        this.functions[number].total += cost;
      }
    }
    node.self += cost;
    if (node !== this.root) {
      this.functions[node.function].self += cost;
    }
  }

  addProfile({ functions, calls }: Profile): void {
    const numbers = functions.map(({ name, file, self, total }) => {
      const number = this.numberOf(name, file);
      this.functions[number].self += self;
      this.functions[number].total += total;
      return number;
    });
    const nodes: Node[] = [];
    for (const call of calls) {
      const node = call.parent < 0 ? this.root : this.callee(nodes[call.parent], numbers[call.function]);
      node.self += call.self;
      node.total += call.total;
      nodes.push(node);
    }
  }

  /** Functions are in the order of their names, which compresses best. */
  finish(scale: Pick<Profile, 'unit' | 'weight' | 'grain'>): Profile {
    const least = firstLeftOut(this.functions, KEPT.functions);
    const functions = this.functions.filter(({ total }) => total > least).sort((a, b) => compareText(a.name, b.name));
    const renumbered = new Map(functions.map(({ name }, position) => [this.numbers.get(name), position]));
    // No call costs more than its caller or its function, so those of a call that stays are there too.
    const leastOfCall = Math.max(least, firstLeftOut(this.nodes, KEPT.calls));
    const kept = this.nodes.filter((node) => node === this.root || node.total > leastOfCall);
    const positions = new Map(kept.map(({ position }, now) => [position, now]));
    const calls = kept.map(({ parent, function: number, self, total }) => ({
      parent: positions.get(parent) ?? -1,
      function: renumbered.get(number) ?? -1,
      self,
      total,
    }));
    return { unit: scale.unit, weight: scale.weight, grain: scale.grain, functions, calls };
  }

  private callee(caller: Node, number: number): Node {
    caller.first ??= this.newNode(caller.position, number);
    let node = caller.first.function === number ? caller.first : (caller.others ??= new Map()).get(number);
    if (!node) {
      caller.others?.set(number, (node = this.newNode(caller.position, number)));
    }
    return node;
  }

  private newNode(parent: number, number: number): Node {
    const position = this.nodes.length;
    if (position === LIMITS.profileCalls) {
      throw new UserError(`The profile has more than the limit of ${LIMITS.profileCalls} different calls.`);
    }
    const node = { parent, function: number, self: 0, total: 0, first: undefined, others: undefined, position };
    this.nodes.push(node);
    return node;
  }
}

/** The largest total that does not fit among the `most` largest; zero where all fit. */
function firstLeftOut(all: Array<{ total: number }>, most: number): number {
  return all.length > most ? new Float64Array(all.map(({ total }) => total)).sort()[all.length - most - 1] : 0;
}

/** CPU over all their durations, and the mean of snapshots. Those in another unit than the first are left out. */
export function mergeProfiles([first, ...others]: Profile[]): Profile {
  if (others.length === 0) {
    return first;
  }
  const builder = new ProfileBuilder();
  let weight = 0;
  for (const profile of [first, ...others].filter(({ unit }) => unit === first.unit)) {
    builder.addProfile(profile);
    weight += profile.weight;
  }
  return builder.finish({ ...first, weight });
}
