import { GENERATED, GENERATED_INSIDE, HOST_END, re, TEMPLATE_HASH, type BuiltInRule } from '../rule';

/** A role, a role cut to one letter, or any name that ends in an AWS zone. */
const OPENSHIFT_SET = /(?:master|worker|infra|workload|bootstrap)(?=-|$)|w-[a-f]-\*|m-\d$|[a-z-]+-[a-z]+-\d[a-z]-\*$/;
const POOL = /\b(?:md|mp|pool|workers?|control-plane|controlplane|cp)(?:-?\d+)?/;
/** Some releases join a machine set's hash and a generated piece with an `x`. */
const MACHINE_SET = re`${GENERATED_INSIDE}|${TEMPLATE_HASH}(?:x[a-z\d]{4,6})?`;

/** Nodes that an installer names, on any cloud or on none. */
export const INSTALLERS: BuiltInRule[] = [
  {
    name: 'openshift-ci-cluster',
    pattern: re`\bci-(?:ln|op)-([a-z\d]{7,8}-[\da-f]{5}(?:-${GENERATED})?)-`,
    node: { start: /\bci-(?:ln|op)-\*/ },
  },
  {
    // The installer appends an id to the cluster's name, and machine sets append their role to that.
    name: 'openshift-install-id',
    pattern: re`(?<!\baks|\bgk[e3]-.*)-(${GENERATED_INSIDE})-${OPENSHIFT_SET}`,
    node: {},
  },
  { name: 'openshift-revision', pattern: /^(?:installer|revision-pruner)-(\d+(?:-retry-\d+)?)-/ },
  {
    name: 'gardener-machine',
    pattern: /\bshoot-.+-z\d+-([a-z\d]{5,10})-$/,
    suffix: GENERATED,
    node: { start: /\bshoot--/ },
  },
  // Each owner of a machine may add a generated piece. Rancher's node pools are machine deployments too.
  {
    name: 'cluster-api-machine',
    pattern: re`${POOL}-(${GENERATED_INSIDE}(?:-${MACHINE_SET}){0,2}|${TEMPLATE_HASH}x[a-z\d]{4,6})-$`,
    suffix: GENERATED,
    node: {},
  },
  { name: 'cluster-api-topology', pattern: re`\bcap[a-z]-.*-(${GENERATED_INSIDE})-$`, suffix: GENERATED, node: {} },
  { name: 'cluster-api-cluster-id', pattern: re`-(?=[a-z]*\d)(${GENERATED_INSIDE})-(?:md-\d+|control-plane)-\*` },
  // Clusters on one machine, and simulated nodes.
  { name: 'kubemark', pattern: /\bhollow-node-$/, suffix: GENERATED, node: { start: /\bhollow-node-/ } },
  { name: 'kwok', pattern: /\bkwok-node-$/, suffix: /\d+/, node: { start: /\bkwok-node-/ } },
  { name: 'k3d', pattern: /\bk3d-.+-(?:server|agent)-$/, suffix: /\d+/, node: { start: /\bk3d-/ } },
  // The first worker has no number.
  { name: 'kind', pattern: re`-worker(\d*)${HOST_END}` },
  { name: 'minikube', pattern: /(?:\bminikube|\bmultinode(?:-[a-z\d]+)?|\bha(?:-\d+)?)-m(\d\d)$/, node: {} },
];
