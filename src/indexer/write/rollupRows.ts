import { ROLLUP_KEYS, VALUE_COLUMNS, type RollupKind } from '../../results/index/format';
import { writeParquet } from '../../node/parquet/writeParquet';

const KEYS = ROLLUP_KEYS.length;

/** The rows of one kind of rollup file, in the order that they came. In typed arrays, as there can be millions. */
export class RollupRows {
  length = 0;
  private keys = new Int32Array(KEYS * 1024);
  private values: Float64Array;
  private readonly width: number;

  constructor(private readonly kind: RollupKind) {
    this.width = VALUE_COLUMNS[kind].length;
    this.values = new Float64Array(this.width * 1024);
  }

  seriesAt(row: number): number {
    return this.keys[KEYS * row];
  }

  runAt(row: number): number {
    return this.keys[KEYS * row + 1];
  }

  /** Adds a row whose values are then given by `set`. */
  push(series: number, run: number, sample: number): void {
    if (KEYS * this.length === this.keys.length) {
      const [keys, values] = [new Int32Array(2 * this.keys.length), new Float64Array(2 * this.values.length)];
      keys.set(this.keys);
      values.set(this.values);
      [this.keys, this.values] = [keys, values];
    }
    const at = KEYS * this.length++;
    this.keys[at] = series;
    this.keys[at + 1] = run;
    this.keys[at + 2] = sample;
  }

  set(column: number, value: number): void {
    this.values[(this.length - 1) * this.width + column] = value;
  }

  /** Keeps the rows of the series to which `renumbered` gives a number, and not -1. */
  retain(renumbered: number[]): void {
    let kept = 0;
    for (let row = 0; row < this.length; row++) {
      const series = renumbered[this.seriesAt(row)];
      if (series >= 0) {
        this.keys.copyWithin(KEYS * kept, KEYS * row, KEYS * (row + 1));
        this.values.copyWithin(this.width * kept, this.width * row, this.width * (row + 1));
        this.keys[KEYS * kept++] = series;
      }
    }
    this.length = kept;
  }

  /**
   * A file of the series to which `numbers` gives one, and not -1; nothing where they have no row. It is ordered by
   * series, which puts like values together.
   */
  encode(numbers: Int32Array): Uint8Array | undefined {
    const next = new Int32Array(numbers.length + 1);
    for (let row = 0; row < this.length; row++) {
      next[numbers[this.seriesAt(row)] + 1]++;
    }
    let rowCount = 0;
    for (let number = 0; number < numbers.length; number++) {
      next[number] = rowCount;
      rowCount += next[number + 1];
    }
    const keys = ROLLUP_KEYS.map((name) => ({ name, values: new Int32Array(rowCount) }));
    const values = VALUE_COLUMNS[this.kind].map((name) => ({ name, values: new Float64Array(rowCount) }));
    const [series, runs, samples] = keys.map((column) => column.values);
    for (let row = 0; row < this.length; row++) {
      const number = numbers[this.seriesAt(row)];
      if (number >= 0) {
        const at = next[number]++;
        series[at] = number;
        runs[at] = this.runAt(row);
        samples[at] = this.keys[KEYS * row + 2];
        for (let column = 0; column < this.width; column++) {
          values[column].values[at] = this.values[this.width * row + column];
        }
      }
    }
    return rowCount > 0 ? writeParquet([...keys, ...values]) : undefined;
  }
}
