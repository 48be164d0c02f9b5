/** A static pod is named `<component>-<node>`. This file tells where the one ends and the other begins. */
import type { Masked } from './mask';
import { BY_ROLE, re, type NodeScheme } from './rule';

const CONTROL_PLANE =
  /(?:openshift-)?kube-(?:apiserver|controller-manager|scheduler)(?:-guard|-healthcheck)?|etcd-manager-[a-z]+|etcd(?:-server)?(?:-events)?(?:-guard)?|eventetcd/;
const OTHERS =
  /kube-(?:proxy|addon-manager|vip|rbac-proxy-crio)|etcd-empty-dir-cleanup|cloud-controller-manager|cluster-autoscaler|konnectivity-server|l7-lb-controller|rescheduler|fluentd-(?:cloud-logging|elasticsearch)|nginx-proxy|haproxy|keepalived/;

/** A well-known static pod's component, and the version that some carry. */
export const KNOWN_COMPONENT = re`^(${OTHERS}|${CONTROL_PLANE})(?:$|-(?:\*-(?=[a-z]))?)`;
const IS_CONTROL_PLANE = re`^(?:${CONTROL_PLANE}|apiserver|controller-manager|scheduler)$`;
const ROLE_WORD = /\b(?:control-?plane|master|worker|minion|md-\d+)\d*(?:$|[-.*])/;

/** Whether a node that runs this component is part of the control plane. */
export function isControlPlane(component: string): boolean {
  return IS_CONTROL_PLANE.test(component);
}

/** Whether a name is, or ends in, a node's name, as far as the name alone can tell. */
export function namesNode(name: Masked): boolean {
  return schemeOf(name) !== undefined || (ROLE_WORD.test(name.canonical) && !name.rules.some(({ replica }) => replica));
}

/** Where the node's name begins in a pod's canonical name; 0 unless it is a static pod. */
export function nodeStart(pod: Masked, container: string): number {
  const { canonical } = pod;
  const scheme = schemeOf(pod);
  const byScheme = scheme?.start ? canonical.search(scheme.start) : -1;
  const beginsWithContainer = canonical.startsWith(`${container}-`);
  const [prefix, component] = KNOWN_COMPONENT.exec(canonical) ?? ['', ''];
  // Neither `etcd-operator-0/etcd-operator` nor `etcd-backup-i-*` is etcd itself.
  const onlyBeginsAlike =
    (beginsWithContainer && container.length > component.length) ||
    (byScheme > 0 && scheme?.group === BY_ROLE && component !== container);
  if (prefix && !onlyBeginsAlike) {
    return prefix !== canonical && (namesNode(pod) || couldBeHost(pod, prefix, component)) ? prefix.length : 0;
  }
  if (byScheme >= 0) {
    return byScheme;
  }
  return scheme && beginsWithContainer && /^\w+-[a-z]/.test(canonical.slice(container.length + 1))
    ? container.length + 1
    : 0;
}

export function schemeOf({ rules }: Masked): NodeScheme | undefined {
  return rules.find((rule) => rule.node)?.node;
}

/** kube-proxy and others also run as DaemonSets and StatefulSets, whose pods say nothing of their node. */
function couldBeHost({ canonical, rules }: Masked, prefix: string, component: string): boolean {
  if (canonical === `${prefix}*`) {
    return rules.some(({ name }) => name === 'uuid');
  }
  return !rules.some(({ replica }) => replica) && (isControlPlane(component) || !rules.some(({ suffix }) => suffix));
}
