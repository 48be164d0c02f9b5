import { LOOKS_RANDOM, re, type Rule } from '../rule';

export const openStack: Rule[] = [
  {
    // Heat names each stack with twelve characters of base 32.
    name: 'magnum',
    pattern: re`-(${LOOKS_RANDOM}[a-z2-7]{12})-(?:master|node|minion)-$`,
    suffix: /\d+/,
    node: {},
  },
  {
    name: 'kops-openstack',
    pattern: /\b(?:nodes|control-plane|master)-(?:[a-z\d]+-)*$/,
    suffix: re`(?=[a-z\d]*[a-z]\d+[a-z]+\d|[a-z\d]*\d[a-z]+\d+[a-z])(?!k[38]s|e2e|[a-z]\d+[a-z]+v\d)[a-z\d]{6}`,
    node: {},
  },
];
