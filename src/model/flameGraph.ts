/** A call tree as the rows of a flame graph. */
import { sort, sum } from 'd3-array';
import { OTHER, type Cost, type Profile } from './profile';

/** `costs` has an entry for each profile, in its unit. */
export interface FlameRow {
  level: number;
  name: string;
  costs: Cost[];
}

interface Frame extends Omit<FlameRow, 'level'> {
  callees: Map<string, Frame>;
}

/** Lays one or two profiles over each other. Each row is followed by all that it calls, the largest first. */
export function flameRows(profiles: Profile[]): FlameRow[] {
  const newFrame = (name: string): Frame => ({
    name,
    costs: profiles.map(() => ({ self: 0, total: 0 })),
    callees: new Map(),
  });
  const root = newFrame('total');
  profiles.forEach(({ calls, functions, weight }, side) => {
    const frames: Frame[] = [];
    for (const { parent, function: number, self, total } of calls) {
      const name = functions[number]?.name;
      const frame = parent < 0 ? root : (frames[parent].callees.get(name) ?? newFrame(name));
      frames[parent]?.callees.set(name, frame);
      frame.costs[side] = { self: self / weight, total: total / weight };
      frames.push(frame);
    }
  });
  const rows: FlameRow[] = [];
  // Not by recursion, since a stack can be thousands of calls deep.
  const waiting = [{ level: 0, ...root }];
  for (let frame = waiting.pop(); frame; frame = waiting.pop()) {
    const { level, name, costs } = frame;
    rows.push({ level, name, costs });
    const callees = sort(frame.callees.values(), (each) => sum(each.costs, ({ total }) => total));
    const rests = costs.map(({ self, total }, side) => total - self - sum(callees, (each) => each.costs[side].total));
    if (rests.some((rest, side) => rest > 1e-9 * costs[side].total)) {
      const ofRest = rests.map((rest) => ({ self: Math.max(0, rest), total: Math.max(0, rest) }));
      callees.unshift({ ...newFrame(OTHER), costs: ofRest });
    }
    callees.forEach((callee) => waiting.push({ level: level + 1, ...callee }));
  }
  return rows;
}
