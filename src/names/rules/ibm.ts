import { type Rule } from '../rule';

export const ibm: Rule[] = [
  {
    name: 'ibm-worker',
    pattern: /\bkube-((?=[a-v]*\d)[a-v\d]{20})-.+-$/,
    suffix: /[\da-f]{8}/,
    node: { start: /\bkube-\*/ },
  },
  { name: 'ibm-classic-worker', pattern: /\bkube-[a-z]{3}\d\d-((?:cr|pa)[\da-f]{32}-w\d+)\b/, node: {} },
];
