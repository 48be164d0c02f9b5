import { GENERATED, GENERATED_INSIDE, re, type Rule } from '../rule';

/** A role, a role cut to one letter, or any name that ends in an AWS zone. */
const MACHINE_SET = /(?:master|worker|infra|workload|bootstrap)(?=-|$)|w-[a-f]-\*|m-\d$|[a-z-]+-[a-z]+-\d[a-z]-\*$/;

export const openshift: Rule[] = [
  {
    name: 'openshift-ci-cluster',
    pattern: re`\bci-(?:ln|op)-([a-z\d]{7,8}-[\da-f]{5}(?:-${GENERATED})?)-`,
    node: { start: /\bci-(?:ln|op)-\*/ },
  },
  {
    // The installer appends an id to the cluster's name, and machine sets append their role to that.
    name: 'openshift-install-id',
    pattern: re`(?<!\baks|\bgk[e3]-.*)-(${GENERATED_INSIDE})-${MACHINE_SET}`,
    node: {},
  },
  { name: 'openshift-revision', pattern: /^(?:installer|revision-pruner)-(\d+(?:-retry-\d+)?)-/ },
];
