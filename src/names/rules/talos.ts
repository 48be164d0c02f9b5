import { BY_ROLE, re, type Rule } from '../rule';

const CHOSEN = /dev|lab|prd|pro|stg|k8s|e2e|gpu|cpu|arm|amd|api|app|web|dns|ccm|csi|cni|(?:cp|wk|vm)\d|[a-z]0\d|00\d/;

/** A machine without a host name makes one of six characters in base 36. */
export const talos: Rule[] = [
  {
    name: 'talos',
    pattern: re`\btalos-(?!${CHOSEN})([a-z\d]{3})-$`,
    suffix: re`(?!${CHOSEN})[a-z\d]{3}`,
    node: { start: /\btalos-\*/, group: BY_ROLE },
  },
];
