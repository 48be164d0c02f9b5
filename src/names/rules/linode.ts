import { BY_ROLE, type Rule } from '../rule';

/** The numbers of the cluster and the pool are both new in a rebuilt cluster. */
export const linode: Rule[] = [
  {
    name: 'linode-lke',
    pattern: /\blke(\d+-\d+)-$/,
    suffix: /[\da-f]{12}/,
    node: { start: /\blke\*/, group: BY_ROLE },
  },
];
