/** Gives equal values one position in a list. */
export class Numbering<T> {
  readonly values: T[] = [];
  private readonly positions = new Map<string, number>();

  constructor(
    private readonly keyOf: (value: T) => string = (value) =>
      typeof value === 'string' ? value : JSON.stringify(value)
  ) {}

  numberOf(value: T): number {
    const key = this.keyOf(value);
    const position = this.positions.get(key) ?? this.values.push(value) - 1;
    this.positions.set(key, position);
    return position;
  }
}
