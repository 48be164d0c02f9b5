import { BY_ROLE, IPV4, re, type Rule } from '../rule';

const REGION = /\b(?:cn|ap|us|eu|me|na)-[a-z]+(?:-[a-z]+)?(?:-\d)?/;

export const alibaba: Rule[] = [
  {
    name: 'alibaba-node',
    pattern: re`${REGION}\.(?:(${IPV4})|i-([a-z\d]{20}))$`,
    node: { start: re`${REGION}\.`, group: BY_ROLE },
  },
  {
    name: 'alibaba-host',
    pattern: /\b(i[zZ](?=[a-z]*\d)[a-z\d]{20}[zZ])$/,
    node: { start: /\*$/, group: BY_ROLE },
  },
];
