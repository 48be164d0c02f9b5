import { GENERATED, GENERATED_INSIDE, re, TEMPLATE_HASH, type Rule } from '../rule';

const POOL = /\b(?:md|mp|pool|workers?|control-plane|controlplane|cp)(?:-?\d+)?/;
/** Some releases join a machine set's hash and a generated piece with an `x`. */
const MACHINE_SET = re`${GENERATED_INSIDE}|${TEMPLATE_HASH}(?:x[a-z\d]{4,6})?`;

/** Each owner of a machine may add a generated piece. Rancher's node pools are machine deployments too. */
export const clusterApi: Rule[] = [
  {
    name: 'cluster-api-machine',
    pattern: re`${POOL}-(${GENERATED_INSIDE}(?:-${MACHINE_SET}){0,2}|${TEMPLATE_HASH}x[a-z\d]{4,6})-$`,
    suffix: GENERATED,
    node: {},
  },
  { name: 'cluster-api-topology', pattern: re`\bcap[a-z]-.*-(${GENERATED_INSIDE})-$`, suffix: GENERATED, node: {} },
  { name: 'cluster-api-cluster-id', pattern: re`-(?=[a-z]*\d)(${GENERATED_INSIDE})-(?:md-\d+|control-plane)-\*` },
];
