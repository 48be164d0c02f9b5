import { type Rule } from '../rule';

/** The node's id is cut to what fits after the names of the cluster and the pool. */
export const scaleway: Rule[] = [
  { name: 'scaleway', pattern: /\bscw-.+-$/, suffix: /[\da-f]{6,32}/, node: { start: /\bscw-/ } },
];
