/** Label names come from users' files: read them with `labelValue`, and build them with `Object.fromEntries`. */
export type Labels = Readonly<Record<string, string>>;

/** The label that holds a series' node group. */
export const NODE_GROUP = 'node_group';

/** The raw label that holds `<pod>/<container>` or `<node>/<daemon>`; naming splits it into its stable parts. */
export const POD_NAME = 'PodName';

/** An absent label reads as the empty string, as in Prometheus. */
export function labelValue(labels: Labels, name: string): string {
  return Object.hasOwn(labels, name) ? labels[name] : '';
}

/** Orders text the same way in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Labels in name order and without empty values, so that equal label sets serialise equally. */
export function normalLabels(entries: Iterable<readonly [string, string]>): Labels {
  const present = [...new Map(entries)].filter(([, value]) => value !== '');
  return Object.fromEntries(present.sort(([a], [b]) => compareText(a, b)));
}

/** Labels as people read them: `Resource=pods, Verb=LIST`. */
export function formatLabels(labels: Labels): string {
  return Object.entries(labels)
    .map(([name, value]) => `${name}=${value}`)
    .join(', ');
}
