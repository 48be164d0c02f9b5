import { BY_ROLE, DASHED_IPV4, HOST_END, re, type BuiltInRule } from '../rule';

const MACHINE_TYPE = /[a-z]\d[a-z]?-(?:micro|small|medium|[a-z]+-\d+[a-z]?)/;
const GKE_NODE = { start: /\bgk[e3]-/ };
/** What a managed instance group appends to its base name. */
const GCE_INSTANCE = /[a-z\d]{4}/;
const ZONE = /(?:us|europe|asia|australia|(?:north|south)america|me|africa)-[a-z]+\d{1,2}-[a-z]/;

/** Nodes of the three largest clouds. */
export const LARGE_CLOUDS: BuiltInRule[] = [
  // kops, EKS, Karpenter and OpenShift all name a node after its instance or its private address.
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
  {
    // Auto-provisioning ends a pool's name with an id, which is cut short when the name is too long.
    name: 'gke-auto-provisioned',
    pattern: re`\bgk[e3]-.+-nap-(?:${MACHINE_TYPE}-(?:spot-|gpu\d+-)*(?!spot-|gpu\d*-)([a-z\d]{1,8})|([a-z\d]{8}))-([\da-f]{8})-$`,
    suffix: /[a-z\d]{4}/,
    node: GKE_NODE,
  },
  { name: 'gke-node', pattern: /\bgk[e3]-.+-([\da-f]{8})-(?:node-)?$/, suffix: /[a-z\d]{4}/, node: GKE_NODE },
  { name: 'gke-windows', pattern: /\bgke-([\da-f]{6,8})-$/, suffix: /[a-z\d]{4}/, node: GKE_NODE },
  // Clusters that kops or kube-up build on Compute Engine.
  {
    name: 'kops-gce',
    pattern: re`-${ZONE}-$`,
    suffix: GCE_INSTANCE,
    node: { start: /\b(?:nodes|control-plane|master|addons)-(?!.*\b(?:nodes|control-plane|master|addons)-)/ },
  },
  {
    name: 'kube-up-node',
    pattern: /\b(?:minion(?:-group(?:-\d+)?)?|windows-node-group(?:-\d+)?)-$/,
    suffix: GCE_INSTANCE,
    node: {},
  },
  { name: 'kube-up-master-replica', pattern: /-master-$/, suffix: /(?!\d{3})[\da-f]{3}/, node: {} },
  { name: 'kubetest-cluster', pattern: /\be2e-((?:[\da-f]{10}|\d+)-[\da-f]{5})-(?=master|minion|windows|kubemark)/ },
  // A scale set numbers its machines with six digits in base 36, which hosts print in upper case.
  {
    name: 'aks-node',
    pattern: /\b(?:aks|k8s)-[a-z\d]+-(\d{8})-$/,
    suffix: /vmss[\da-zA-Z]{6}|vms\d+|\d+/,
    node: { start: /\b(?:aks|k8s)-[a-z\d]+-\*$/ },
  },
  {
    name: 'aks-windows',
    pattern: /\baks[a-z][a-z\d]{0,5}(0[\da-zA-Z]{5})(?=$|\.|-\*)/,
    node: { start: /\baks[a-z\d]+\*$/ },
  },
  { name: 'aks-engine-windows', pattern: /\b(\d{4})k8s\d\d([\da-zA-Z]{6}|\d{1,3})$/, node: { start: /\*k8s/ } },
  {
    name: 'azure-scale-set',
    pattern: re`(?:[a-z]\d?(?:-\d)?|-(?!\d{6}))(000[\da-zA-Z]{3})${HOST_END}`,
    node: {},
  },
];
