/**
 * Keeps parsed results between page loads, within a bound of its own. Values are plain data and typed arrays.
 * It may forget anything, and never rejects: a broken store is an empty one.
 */
export interface Store {
  get(key: string): Promise<unknown>;
  set(key: string, value: unknown, bytes: number): Promise<void>;
}
