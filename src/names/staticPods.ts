/** A static pod is named `<component>-<node>`. This file tells where the one ends and the other begins. */
import type { Masked } from './mask';
import { BY_ROLE, re } from './rule';

const CONTROL_PLANE =
  /(?:openshift-)?kube-(?:apiserver|controller-manager|scheduler)(?:-guard|-healthcheck)?|etcd-manager-[a-z]+|etcd(?:-server)?(?:-events)?(?:-guard)?|eventetcd/;
const OTHERS =
  /kube-(?:proxy|addon-manager|vip|rbac-proxy-crio)|etcd-empty-dir-cleanup|cloud-controller-manager|cluster-autoscaler|konnectivity-server|l7-lb-controller|rescheduler|fluentd-(?:cloud-logging|elasticsearch)|nginx-proxy|haproxy|keepalived/;

/** A well-known static pod's component, and the version that some carry. */
export const KNOWN_COMPONENT = re`^(${OTHERS}|${CONTROL_PLANE})-(?:\*-(?=[a-z]))?`;
const IS_CONTROL_PLANE = re`^(?:${CONTROL_PLANE}|apiserver|controller-manager|scheduler)$`;
const ROLE_WORD = /\b(?:control-?plane|master|worker|minion|md-\d+)\d*(?:$|[-.*])/;

/** Whether a node that runs this component is part of the control plane. */
export function isControlPlane(component: string): boolean {
  return IS_CONTROL_PLANE.test(component);
}

/** Whether a name is, or ends in, a node's name, as far as the name alone can tell. */
export function namesNode({ canonical, rules }: Masked): boolean {
  return rules.some((rule) => rule.node) || (ROLE_WORD.test(canonical) && !isReplica(rules));
}

/** Where the node's name begins in a pod's canonical name; 0 unless it is a static pod. */
export function nodeStart(pod: Masked, container: string): number {
  const scheme = pod.rules.find((rule) => rule.node)?.node;
  const byScheme = scheme?.start ? pod.canonical.search(scheme.start) : -1;
  const [prefix, component] = KNOWN_COMPONENT.exec(pod.canonical) ?? [];
  // `etcd-backup-i-*` is not etcd on a node called `backup-i-*`.
  const onlyBeginsAlike = byScheme > 0 && scheme?.group === BY_ROLE && component !== container;
  if (prefix && !onlyBeginsAlike) {
    return namesNode(pod) || couldBeHost(pod, prefix, component!) ? prefix.length : 0;
  }
  if (byScheme >= 0) {
    return byScheme;
  }
  const afterContainer = pod.canonical.slice(container.length + 1);
  return scheme && pod.canonical.startsWith(`${container}-`) && /^[a-z]+\d*[a-z]*-[a-z]/.test(afterContainer)
    ? container.length + 1
    : 0;
}

/** kube-proxy and others also run as DaemonSets and StatefulSets, whose pods say nothing of their node. */
function couldBeHost({ canonical, rules }: Masked, prefix: string, component: string): boolean {
  if (canonical === `${prefix}*`) {
    return rules.some(({ name }) => name === 'uuid');
  }
  const generated = rules.some(({ name }) => name.startsWith('generated-'));
  return !isReplica(rules) && (!generated || isControlPlane(component));
}

function isReplica(rules: Masked['rules']): boolean {
  return rules.some(({ name }) => name.endsWith('-pod'));
}
