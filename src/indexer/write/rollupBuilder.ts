import { groups, range } from 'd3-array';
import { compareText, labelsKey } from '../../model/labels';
import { LIMITS, MOST_HELD_SERIES } from '../../model/limits';
import { seriesKey } from '../../model/series';
import { isDetail, meaningKey, statKey, type Table } from '../../model/table';
import type { Namer } from '../../names/namer';
import { catalogOf, ROLLUP_KEYS, VALUE_COLUMNS, type RollupKind, type MetricRollups } from '../../results/index/format';
import type { ParquetFile } from '../../results/index/readParquet';
import { fold } from '../../series/fold';
import { numbersAt, seriesOf } from '../../series/rollUp';
import type { FoldedRow } from '../list/foldedRows';
import { KnownRows } from '../../names/knownRows';
import { Numbering } from '../numbering';
import { RollupRows } from './rollupRows';

/** With fewer runs, a series that only one has may just be new. */
const RUNS_TO_TELL_STRAYS = 3;

/** Gathers the rollups of one metric over one segment. Runs are positions in that segment. */
export class RollupBuilder {
  /** For each run, how many of its series were left out to keep within the limits. */
  readonly strays = new Map<number, number>();
  private readonly rows = { max: new RollupRows('max'), folds: new RollupRows('folds') };
  /** The first id of a series stands. Carried rows come last, and a mended reader may know a direction that they lack. */
  private series = new Numbering(seriesKey);
  private readonly meanings = new Numbering(meaningKey);
  private names: KnownRows;
  /** For each series, its members' numbers in the table at hand. Most have one, which needs no array. */
  private readonly members: Array<number | number[] | undefined> = [];
  /** Runs that have rows. */
  private readonly runs = new Set<number>();

  constructor(private readonly namer: Namer) {
    this.names = new KnownRows(namer);
  }

  /** Takes over an earlier file's rows. `moved` gives each run's new position, or -1 to leave it out. */
  carry(from: MetricRollups, kind: RollupKind, file: ParquetFile, moved: number[]): void {
    const catalog = catalogOf(from);
    const numbers: number[] = [];
    const [series, runs, samples] = ROLLUP_KEYS.map((name) => file.column(name));
    const values = VALUE_COLUMNS[kind].map((name) => file.column(name));
    const rows = this.rows[kind];
    for (let row = 0; row < series.length; row++) {
      const run = moved[runs[row]];
      if (run >= 0) {
        this.runs.add(run);
        rows.push((numbers[series[row]] ??= this.series.numberOf(catalog[series[row]].id)), run, samples[row]);
        for (let column = 0; column < values.length; column++) {
          rows.set(column, values[column][row] ?? NaN);
        }
      }
    }
  }

  addFolded({ id, run, sample, folds }: FoldedRow): void {
    this.runs.add(run);
    for (const kind of folds.count > 1 ? (['max', 'folds'] as const) : (['max'] as const)) {
      this.rows[kind].push(this.series.numberOf(id), run, sample);
      VALUE_COLUMNS[kind].forEach((how, column) => this.rows[kind].set(column, folds[how]));
    }
  }

  /** Names and folds a run. It gives the numbers that `rollUp` gives. */
  add(run: number, tables: Table[]): void {
    this.runs.add(run);
    tables.forEach((table, sample) => {
      for (const series of isDetail(table) ? [] : this.gather(table)) {
        this.push(series, run, sample, this.members[series]!);
        this.members[series] = undefined;
      }
      if (this.series.values.length > MOST_HELD_SERIES) {
        this.dropStrays(MOST_HELD_SERIES, Infinity);
      }
    });
  }

  /** `save` stores a file and gives its digest. */
  async finish(save: (bytes: Uint8Array) => Promise<string>): Promise<MetricRollups> {
    if (this.series.values.length > LIMITS.series && this.runs.size >= RUNS_TO_TELL_STRAYS) {
      this.dropStrays(LIMITS.series, 1);
    }
    const presence = this.presence();
    const [ids, keys] = [this.series.values, this.series.values.map(seriesKey)];
    const order = range(ids.length).sort((a, b) => compareText(keys[a], keys[b]));
    const labels = new Numbering(labelsKey);
    const quantities = new Numbering(statKey);
    const series = order.map((number): MetricRollups['series'][number] => {
      const { labels: own, stat, unit, better } = ids[number];
      return [labels.numberOf(own), quantities.numberOf({ stat, unit, better }), presence.hexOf(number)];
    });
    const rollups: MetricRollups['rollups'] = [];
    for (const [unit, places] of groups(order.keys(), (place) => ids[order[place]].unit)) {
      const numbers = new Int32Array(order.length).fill(-1);
      places.forEach((place) => (numbers[order[place]] = place));
      const [max, folds] = [this.rows.max.encode(numbers), this.rows.folds.encode(numbers)];
      if (max) {
        rollups.push({ unit, max: await save(max), folds: folds && (await save(folds)) });
      }
    }
    return { labels: labels.values, quantities: quantities.values, series, rollups };
  }

  /** Fills `members` from a table, and gives the series that it has. */
  private gather(table: Table): number[] {
    const { members } = this;
    const present: number[] = [];
    const meanings = table.columns.map((column) => this.meanings.numberOf(column));
    for (const { named, rows } of this.names.group(table)) {
      for (let index = 0; index < meanings.length; index++) {
        const column = table.columns[index];
        const found = rows.length === 1 ? column.values[rows[0]] : numbersAt(column.values, rows);
        if (typeof found === 'number' ? !Number.isNaN(found) : found.length > 0) {
          const series = (named.series[meanings[index]] ??= this.series.numberOf(seriesOf(named.labels, column)));
          const earlier = members[series];
          members[series] = earlier === undefined ? found : [earlier, found].flat();
          if (earlier === undefined) {
            present.push(series);
          }
        }
      }
    }
    return present;
  }

  private push(series: number, run: number, sample: number, members: number | number[]): void {
    const { max, folds } = this.rows;
    max.push(series, run, sample);
    max.set(0, typeof members === 'number' ? members : fold(members, 'max'));
    if (typeof members !== 'number' && members.length > 1) {
      folds.push(series, run, sample);
      VALUE_COLUMNS.folds.forEach((how, column) => folds.set(column, fold(members, how)));
    }
  }

  /** Drops the series that the fewest runs have, and no more than `mostRuns`: first those of the run with the most. */
  private dropStrays(limit: number, mostRuns: number): void {
    const presence = this.presence();
    const dropped = new Set<number>();
    const candidates = groups(
      this.series.values.keys(),
      (number) => presence.counts[number],
      (number) => presence.last[number]
    );
    const cohorts = candidates
      .filter(([count]) => count <= mostRuns)
      .sort(([a], [b]) => a - b)
      .flatMap(([, byRun]) => byRun.sort(([, a], [, b]) => b.length - a.length));
    for (const [run, numbers] of cohorts) {
      if (this.series.values.length - dropped.size > limit) {
        numbers.forEach((number) => dropped.add(number));
        this.strays.set(run, numbers.length + (this.strays.get(run) ?? 0));
      }
    }
    this.retain((series) => !dropped.has(series));
  }

  /** Keeps the rows of some series, and forgets the others. */
  private retain(keep: (series: number) => boolean): void {
    const before = this.series.values;
    this.series = new Numbering(seriesKey);
    this.names = new KnownRows(this.namer);
    const renumbered = before.map((id, series) => (keep(series) ? this.series.numberOf(id) : -1));
    Object.values(this.rows).forEach((rows) => rows.retain(renumbered));
  }

  /** Which runs have each series. */
  private presence() {
    const { max } = this.rows;
    const width = Math.ceil((Math.max(0, ...this.runs) + 1) / 8);
    const bits = Buffer.alloc(this.series.values.length * width);
    const [counts, last] = [new Int32Array(this.series.values.length), new Int32Array(this.series.values.length)];
    for (let row = 0; row < max.length; row++) {
      const series = max.seriesAt(row);
      const run = max.runAt(row);
      const at = (series + 1) * width - 1 - (run >> 3);
      counts[series] += ~(bits[at] >> (run & 7)) & 1;
      bits[at] |= 1 << (run & 7);
      last[series] = run;
    }
    const hexOf = (series: number) => bits.toString('hex', series * width, (series + 1) * width).replace(/^0+/, '');
    return { counts, last, hexOf };
  }
}
