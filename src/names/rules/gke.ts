import { re, type Rule } from '../rule';

const MACHINE_TYPE = /[a-z]\d[a-z]?-(?:micro|small|medium|[a-z]+-\d+[a-z]?)/;
const NODE = { start: /\bgk[e3]-/ };

export const gke: Rule[] = [
  {
    // Auto-provisioning ends a pool's name with an id, which is cut short when the name is too long.
    name: 'gke-auto-provisioned',
    pattern: re`\bgk[e3]-.+-nap-(?:${MACHINE_TYPE}-(?:spot-|gpu\d+-)*(?!spot-|gpu\d*-)([a-z\d]{1,8})|([a-z\d]{8}))-([\da-f]{8})-$`,
    suffix: /[a-z\d]{4}/,
    node: NODE,
  },
  { name: 'gke-node', pattern: /\bgk[e3]-.+-([\da-f]{8})-(?:node-)?$/, suffix: /[a-z\d]{4}/, node: NODE },
  { name: 'gke-windows', pattern: /\bgke-([\da-f]{6,8})-$/, suffix: /[a-z\d]{4}/, node: NODE },
];
