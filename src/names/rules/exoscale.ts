import { type Rule } from '../rule';

export const exoscale: Rule[] = [
  {
    name: 'exoscale',
    pattern: /(?:^|-)pool-((?=[a-f]*\d)[\da-f]{5})-$/,
    suffix: /[a-z]{5}/,
    node: { start: /\bpool-\*/ },
  },
];
