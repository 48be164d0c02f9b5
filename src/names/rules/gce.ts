import { re, type Rule } from '../rule';

/** What a managed instance group appends to its base name. */
const INSTANCE = /[a-z\d]{4}/;
const ZONE = /(?:us|europe|asia|australia|(?:north|south)america|me|africa)-[a-z]+\d{1,2}-[a-z]/;

/** Clusters that kops or kube-up build on Compute Engine. */
export const gce: Rule[] = [
  {
    name: 'kops-gce',
    pattern: re`-${ZONE}-$`,
    suffix: INSTANCE,
    node: { start: /\b(?:nodes|control-plane|master|addons)-(?!.*\b(?:nodes|control-plane|master|addons)-)/ },
  },
  {
    name: 'kube-up-node',
    pattern: /\b(?:minion(?:-group(?:-\d+)?)?|windows-node-group(?:-\d+)?)-$/,
    suffix: INSTANCE,
    node: {},
  },
  { name: 'kube-up-master-replica', pattern: /-master-$/, suffix: /(?!\d{3})[\da-f]{3}/, node: {} },
  { name: 'kubetest-cluster', pattern: /\be2e-((?:[\da-f]{10}|\d+)-[\da-f]{5})-(?=master|minion|windows|kubemark)/ },
];
