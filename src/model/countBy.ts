import { rollup } from 'd3-array';

/** How many items have each key, in the order in which the keys first come. */
export function countBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, number> {
  return rollup(items, ({ length }) => length, keyOf);
}
