import { BY_ROLE, type Rule } from '../rule';

/** The ends of the ids of the cluster, the pool and the subnet, then a slot. */
export const oracle: Rule[] = [
  {
    name: 'oke',
    pattern: /\boke-(c[a-z\d]{10}-n[a-z\d]{10}(?:-s[a-z\d]{10})?)-$/,
    suffix: /\d+/,
    node: { start: /\boke-\*/, group: BY_ROLE },
  },
];
