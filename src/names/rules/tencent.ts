import { BY_ROLE, type Rule } from '../rule';

export const tencent: Rule[] = [
  {
    name: 'tencent-host',
    pattern: /\b(?:vm|VM)[-_](\d{1,3}[-_]\d{1,3})[-_](?:centos|ubuntu|tencentos|tlinux|debian)$/,
    node: { start: /\b(?:vm|VM)[-_]\*/, group: BY_ROLE },
  },
  {
    name: 'tencent-virtual-node',
    pattern: /\beklet-subnet-([a-z\d]{8}(?:-[a-z\d*]+)?)$/,
    node: { start: /\beklet-/ },
  },
];
