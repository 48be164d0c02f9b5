import { GENERATED, type Rule } from '../rule';

export const gardener: Rule[] = [
  {
    name: 'gardener-machine',
    pattern: /\bshoot-.+-z\d+-([a-z\d]{5,10})-$/,
    suffix: GENERATED,
    node: { start: /\bshoot--/ },
  },
];
