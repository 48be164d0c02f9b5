import { BY_ROLE, type Rule } from '../rule';

/** The id of an instance group, then four letters. */
export const yandex: Rule[] = [
  {
    name: 'yandex',
    pattern: /\b(cl1[a-v\d]{17})-$/,
    suffix: /[a-z]{4}/,
    node: { start: /\*$/, group: BY_ROLE },
  },
];
