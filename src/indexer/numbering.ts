/** Gives equal values one position in a list. */
export class Numbering<T> {
  readonly values: T[] = [];
  private readonly positions = new Map<string, number>();

  constructor(private readonly keyOf: (value: T) => string) {}

  numberOf(value: T): number {
    const key = this.keyOf(value);
    let position = this.positions.get(key);
    if (position === undefined) {
      this.positions.set(key, (position = this.values.push(value) - 1));
    }
    return position;
  }
}
