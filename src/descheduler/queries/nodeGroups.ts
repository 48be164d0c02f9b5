import { compareText } from '../../model/labels';
import { MEASURED_NODES } from '../causes';
import { evaluateOnGrid, gridOver } from '../grid';
import { readNodeRoles } from '../nodeRoles';
import type { LiveSource } from './scope';
import type { Span } from './series';

/** More would find a group that lived more briefly, and hold up every panel that waits for the variable. */
const MOMENTS = 100;

/** The groups of the nodes that report metrics in this time range. */
export async function liveNodeGroups({ prometheus, namer }: LiveSource, { from, to }: Span): Promise<string[]> {
  const grid = gridOver(from, to, MOMENTS);
  const [nodes, nodeRoles] = await Promise.all([
    evaluateOnGrid(prometheus, MEASURED_NODES, grid),
    readNodeRoles(prometheus, grid),
  ]);
  return [...new Set([...nodes.keys()].map((node) => namer.nodeGroupOf(node, nodeRoles.roleOf(node))))].sort(
    compareText
  );
}
