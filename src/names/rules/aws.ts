import { BY_ROLE, HOST_END, re, type Rule } from '../rule';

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
    pattern: re`\bfargate-ip-(\d{1,3}(?:-\d{1,3}){3})${HOST_END}`,
    node: { start: /\bfargate-ip-\*/, group: 'fargate' },
  },
  {
    name: 'ec2-private-address',
    pattern: /\bip-(\d{1,3}(?:-\d{1,3}){3})\b/,
    node: { start: /\bip-\*/, group: BY_ROLE },
  },
];
