import { BY_ROLE, DASHED_IPV4, type Rule } from '../rule';

/** kops, EKS, Karpenter and OpenShift all name a node after its instance or its private address. */
export const aws: Rule[] = [
  {
    name: 'ec2-instance-id',
    pattern: /\bm?i-$/,
    suffix: /[\da-f]{17}|[\da-f]{8}/,
    node: { start: /(?<![^-])m?i-\*/, group: BY_ROLE },
  },
  {
    name: 'eks-fargate',
    pattern: /\bfargate-ip-$/,
    suffix: DASHED_IPV4,
    node: { start: /\bfargate-ip-\*/, group: 'fargate' },
  },
  {
    name: 'ec2-private-address',
    pattern: /\bip-$/,
    suffix: DASHED_IPV4,
    node: { start: /\bip-\*/, group: BY_ROLE },
  },
];
