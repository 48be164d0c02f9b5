import { labelValue } from '../model/labels';
import type { Role } from '../names/labelsOf';
import { endOf, type Grid, type Prometheus } from './grid';

/** What Kubernetes says about the nodes. */
export interface NodeRoles {
  roleOf(node: string): Role;
  /** Whether the descheduler looks at this node at all. */
  isHandled(node: string): boolean;
}

const CONTROL_PLANE_ROLES = ['control-plane', 'master'];

const NODES =
  'group by (node, role) (kube_node_role) or ' +
  'group by (node, label_kubevirt_io_schedulable) (kube_node_labels{label_kubevirt_io_schedulable!=""})';

/** Covers every node that exists at some time of the grid, however briefly. */
export async function readNodeRoles(prometheus: Prometheus, grid: Grid): Promise<NodeRoles> {
  const span = endOf(grid) - grid.times[0] + grid.stepMs;
  const samples = await prometheus.instant(
    `${NODES} or max_over_time((${NODES})[${span / 1000}s:${grid.stepMs / 1000}s])`,
    endOf(grid)
  );

  const roles = new Map<string, string[]>();
  const schedulable = new Set<string>();
  for (const { labels } of samples) {
    const node = labelValue(labels, 'node');
    if (labelValue(labels, 'role') !== '') {
      roles.set(node, [...(roles.get(node) ?? []), labels.role]);
    } else if (labelValue(labels, 'label_kubevirt_io_schedulable') === 'true') {
      schedulable.add(node);
    }
  }
  const rolesOf = (node: string) => roles.get(node) ?? [];
  // The operator selects nodes by KubeVirt's label. Where that is not exported, the workers come closest.
  return {
    roleOf: (node) => (rolesOf(node).some((role) => CONTROL_PLANE_ROLES.includes(role)) ? 'control-plane' : 'nodes'),
    isHandled: (node) => (schedulable.size > 0 ? schedulable.has(node) : rolesOf(node).includes('worker')),
  };
}
