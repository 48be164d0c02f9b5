import { pairs, sum } from 'd3-array';
import type { Run } from '../../model/run';
import { meaningKey, type Table, type ValueColumn } from '../../model/table';
import type { RawLayout } from '../../results/index/format';
import { writeParquet } from '../../node/parquet/writeParquet';

/**
 * Rows times columns at which a raw file is full, about half a megabyte. More gives fewer files, but the indexer
 * holds a file's tables until it is written, and a reader that wants one run downloads them all.
 */
const FULL_CELLS = 100_000;

/** Packs the tables of one metric, run after run, into as few raw files as their size allows. */
export class RawPacker {
  /** For each run that has been written, the digest of its file. */
  readonly digests = new Map<string, string>();
  private waiting: Array<{ run: Run; tables: Table[] }> = [];
  private rowCount = 0;
  private columns = new Set<string>();

  /** `save` stores a file and gives its digest. */
  constructor(
    private readonly metric: string,
    private readonly save: (bytes: Uint8Array) => Promise<string>
  ) {}

  async add(run: Run, tables: Table[]): Promise<void> {
    const rowCount = sum(tables, (table) => table.rowCount);
    const keys = tables.flatMap(({ labels, columns }) => [
      ...labels.map(({ name }) => name),
      ...columns.map(meaningKey),
    ]);
    // A file has every column that any of its runs has, so runs with columns of their own would make it mostly gaps.
    const width = this.columns.size + keys.filter((key) => !this.columns.has(key)).length;
    if ((this.rowCount + rowCount) * width > 2 * FULL_CELLS) {
      await this.flush();
    }
    keys.forEach((key) => this.columns.add(key));
    this.rowCount += rowCount;
    this.waiting.push({ run, tables });
    if (this.rowCount * this.columns.size >= FULL_CELLS) {
      await this.flush();
    }
  }

  async flush(): Promise<void> {
    if (this.waiting.length > 0) {
      const bytes = this.encode();
      const ids = this.waiting.map(({ run }) => run.id);
      [this.waiting, this.rowCount, this.columns] = [[], 0, new Set()];
      const digest = await this.save(bytes);
      ids.forEach((id) => this.digests.set(id, digest));
    }
  }

  /** The tables one below the other. `readRawFile` undoes it. */
  private encode(): Uint8Array {
    const { waiting, rowCount } = this;
    const blank = () => new Array<string>(rowCount).fill('');
    const [ids, samples] = [blank(), new Int32Array(rowCount)];
    const labels = new Map<string, string[]>();
    const values = new Map<string, ValueColumn>();
    let start = 0;
    for (const { run, tables } of waiting) {
      tables.forEach((table, sample) => {
        ids.fill(run.id, start, start + table.rowCount);
        samples.fill(sample, start, start + table.rowCount);
        for (const { name, values: texts } of table.labels) {
          const all = labels.get(name) ?? blank();
          labels.set(name, all);
          for (let row = 0; row < texts.length; row++) {
            all[start + row] = texts[row];
          }
        }
        for (const column of table.columns) {
          const key = meaningKey(column);
          const all = values.get(key) ?? { ...column, values: new Float64Array(rowCount).fill(NaN) };
          values.set(key, all);
          all.values.set(column.values, start);
        }
        start += table.rowCount;
      });
    }
    const names = [...labels.keys()];
    const orders = waiting.flatMap(({ tables }) => tables.map((table) => table.labels.map(({ name }) => name)));
    const isInOrder = (order: string[]) => pairs(order).every(([a, b]) => names.indexOf(a) < names.indexOf(b));
    const uniqueName = columnNamer();
    const layout: RawLayout = {
      job: waiting[0].run.job,
      metric: this.metric,
      runs: waiting.map(({ run, tables }) => [run.id, run.start, tables.map((table) => table.rowCount)]),
      labels: names.map((name) => ({ column: uniqueName([name]), name })),
      labelOrders: orders.flatMap((order, table) => (isInOrder(order) ? [] : [[table, order]])),
      values: Array.from(values.values(), ({ labels, stat, unit, better }) => {
        return { column: uniqueName([...Object.values(labels), stat]), labels, stat, unit, better };
      }),
    };
    const columns = [
      { name: 'run', values: ids },
      { name: 'sample', values: samples },
      ...Array.from(labels.values(), (values, index) => ({ name: layout.labels[index].column, values })),
      ...Array.from(values.values(), ({ values }, index) => ({ name: layout.values[index].column, values })),
    ];
    return writeParquet(columns, layout);
  }
}

/** Names that SQL takes without quotes, and that differ even where case is ignored. */
function columnNamer(): (words: string[]) => string {
  const taken = new Set(['sample', 'run']);
  return (words) => {
    const stem = words
      .join('_')
      .replace(/[^A-Za-z0-9]+/g, '_')
      .replace(/^(?=\d|$)/, '_');
    let name = stem;
    for (let suffix = 2; taken.has(name.toLowerCase()); suffix++) {
      name = `${stem}_${suffix}`;
    }
    taken.add(name.toLowerCase());
    return name;
  };
}
