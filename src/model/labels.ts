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
  const values = new Map(entries);
  return labelsFrom([...values.keys()].sort(), (name) => values.get(name) ?? '');
}

/** The same, from names that are distinct and sorted. It runs for every item of every artifact. */
export function labelsFrom(names: string[], valueOf: (name: string) => string): Labels {
  const labels: Record<string, string> = {};
  for (const name of names) {
    const value = valueOf(name);
    if (value !== '' && name === '__proto__') {
      Object.defineProperty(labels, name, { value, enumerable: true, writable: true, configurable: true });
    } else if (value !== '') {
      labels[name] = value;
    }
  }
  return labels;
}

/** Equal for equal labels, and quicker to make than JSON. It is not for storing. */
export function labelsKey(labels: Labels): string {
  let key = '';
  for (const name in labels) {
    key += `${name.length}:${name}${labels[name].length}:${labels[name]}`;
  }
  return key;
}

/** Labels as people read them: `Resource=pods, Verb=LIST`. */
export function formatLabels(labels: Labels): string {
  return Object.entries(labels)
    .map(([name, value]) => `${name}=${value}`)
    .join(', ');
}
