import { BY_ROLE, IPV4, LOOKS_RANDOM, re, type BuiltInRule } from '../rule';

const ALIBABA_REGION = /\b(?:cn|ap|us|eu|me|na)-[a-z]+(?:-[a-z]+)?(?:-\d)?/;
const TALOS_CHOSEN =
  /dev|lab|prd|pro|stg|k8s|e2e|gpu|cpu|arm|amd|api|app|web|dns|ccm|csi|cni|(?:cp|wk|vm)\d|[a-z]0\d|00\d/;

/** Nodes of the other providers. */
export const OTHER_PROVIDERS: BuiltInRule[] = [
  // The numbers of the cluster and the pool are both new in a rebuilt cluster.
  {
    name: 'linode-lke',
    pattern: /\blke(\d+-\d+)-$/,
    suffix: /[\da-f]{12}/,
    node: { start: /\blke\*/, group: BY_ROLE },
  },
  // The node's id is cut to what fits after the names of the cluster and the pool.
  { name: 'scaleway', pattern: /\bscw-.+-$/, suffix: /[\da-f]{6,32}/, node: { start: /\bscw-/ } },
  { name: 'ovh', pattern: /-node-$/, suffix: /(?!\d{6})[\da-f]{6}/, node: {} },
  {
    name: 'civo',
    pattern:
      /\bk3s-.+?-([\da-f]{4}-[\da-f]{6}|[\da-f]{8})-(?:node(?:-pool)?|master)-([\da-f]{4}(?:-(?:[a-z\d]{5}|\*))?)$/,
    node: { start: /\bk3s-/ },
  },
  {
    name: 'exoscale',
    pattern: /(?:^|-)pool-((?=[a-f]*\d)[\da-f]{5})-$/,
    suffix: /[a-z]{5}/,
    node: { start: /\bpool-\*/ },
  },
  // A node's id may hold vowels, so it is cut only after a pool's name.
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
  // The ends of the ids of the cluster, the pool and the subnet, then a slot.
  {
    name: 'oke',
    pattern: /\boke-(c[a-z\d]{10}-n[a-z\d]{10}(?:-s[a-z\d]{10})?)-$/,
    suffix: /\d+/,
    node: { start: /\boke-\*/, group: BY_ROLE },
  },
  {
    name: 'alibaba-node',
    pattern: re`${ALIBABA_REGION}\.(?:(${IPV4})|i-([a-z\d]{20}))$`,
    node: { start: re`${ALIBABA_REGION}\.`, group: BY_ROLE },
  },
  {
    name: 'alibaba-host',
    pattern: /\b(i[zZ](?=[a-z]*\d)[a-z\d]{20}[zZ])$/,
    node: { start: /\*$/, group: BY_ROLE },
  },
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
  {
    name: 'ibm-worker',
    pattern: /\bkube-((?=[a-v]*\d)[a-v\d]{20})-.+-$/,
    suffix: /[\da-f]{8}/,
    node: { start: /\bkube-\*/ },
  },
  { name: 'ibm-classic-worker', pattern: /\bkube-[a-z]{3}\d\d-((?:cr|pa)[\da-f]{32}-w\d+)\b/, node: {} },
  // The id of an instance group, then four letters.
  {
    name: 'yandex',
    pattern: /\b(cl1[a-v\d]{17})-$/,
    suffix: /[a-z]{4}/,
    node: { start: /\*$/, group: BY_ROLE },
  },
  // A machine without a host name makes one of six characters in base 36.
  {
    name: 'talos',
    pattern: re`\btalos-(?!${TALOS_CHOSEN})([a-z\d]{3})-$`,
    suffix: re`(?!${TALOS_CHOSEN})[a-z\d]{3}`,
    node: { start: /\btalos-\*/, group: BY_ROLE },
  },
];
