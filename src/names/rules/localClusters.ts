import { GENERATED, HOST_END, re, type Rule } from '../rule';

/** Clusters on one machine, and simulated nodes. */
export const localClusters: Rule[] = [
  { name: 'kubemark', pattern: /\bhollow-node-$/, suffix: GENERATED, node: { start: /\bhollow-node-/ } },
  { name: 'kwok', pattern: /\bkwok-node-$/, suffix: /\d+/, node: { start: /\bkwok-node-/ } },
  { name: 'k3d', pattern: /\bk3d-.+-(?:server|agent)-$/, suffix: /\d+/, node: { start: /\bk3d-/ } },
  // The first worker has no number.
  { name: 'kind', pattern: re`-worker(\d*)${HOST_END}` },
  { name: 'minikube', pattern: /(?:\bminikube|\bmultinode(?:-[a-z\d]+)?|\bha(?:-\d+)?)-m(\d\d)$/, node: {} },
];
