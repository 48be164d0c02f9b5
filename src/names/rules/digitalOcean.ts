import { LOOKS_RANDOM, re, type Rule } from '../rule';

/** A node's id may hold vowels, so it is cut only after a pool's name. */
export const digitalOcean: Rule[] = [
  {
    name: 'digitalocean-default-pool',
    pattern: re`(?<!\bgk[e3]-.*)\bpool-((?:${LOOKS_RANDOM}|(?=[a-z]*(?:\d{3}|[jqxz][b-df-hj-np-tv-xz]{2})))[a-z\d]{9})-$`,
    suffix: /[a-z\d]{4,6}/,
    node: { start: /\bpool-\*/ },
  },
  {
    name: 'digitalocean-node',
    pattern: /(?:pool|\bworkers|\bnodes|np)(?:-?\d+)?-$/,
    suffix: re`(?=[a-z\d]*[aeiouy])(?=[a-z\d]*\d[a-z])(?!\d+(?:[gt]i?b|v?cpu|gpu|core|node)|k[38]s|e2e|ec2)[a-z\d]{5}`,
    node: {},
  },
];
