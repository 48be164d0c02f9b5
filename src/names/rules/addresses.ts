import { BY_ROLE, DASHED_IPV4, HOST_END, IPV4, re, type Rule } from '../rule';

const NODE = { start: /\*$/, group: BY_ROLE };
const HEXTET = /[\da-fA-F]{1,4}/;

/** Nodes that go by their address. */
export const addresses: Rule[] = [
  {
    name: 'ipv6',
    pattern: re`(?<![^-])(\[?(?:(?:${HEXTET}:){7}${HEXTET}|(?:${HEXTET}(?::${HEXTET})*)?::[\da-fA-F:.]*)\]?)$`,
    node: NODE,
  },
  { name: 'ipv4', pattern: /(?:^|-)$/, suffix: IPV4, node: NODE },
  { name: 'address-in-name', pattern: re`(?<![\da-z]|\d\.)(${IPV4})(?!\.?\d)|\bip-(${DASHED_IPV4})\b` },
  {
    name: 'dashed-address',
    pattern: re`\b((?:10-\d{1,3}|172-\d\d|192-168|100-\d{2,3})-\d{1,3}-\d{1,3}|(?:2[\da-f]{3}|fd[\da-f]{2})(?:-[\da-f]{0,4}){3,7})${HOST_END}`,
    node: { group: BY_ROLE },
  },
];
