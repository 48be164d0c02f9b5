/** Finds each of perf-dash's numbers as a user would: by the link to its chart, answered by the engine from raw files. */
import { group, max, sum } from 'd3-array';
import { readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { statName } from '../../src/model/statName';
import { compileFilters, type Filter } from '../../src/model/filter';
import { migrateQuery } from '../../src/model/query';
import { settingsSchema } from '../../src/model/settings';
import { directoryStorage } from '../../src/node/directoryStorage';
import { queryFromPerfDashLink } from '../../src/perfdash/link';
import { createEngine, type Engine } from '../../src/series/engine';
import { labelFilters } from '../../src/series/seriesShape';
import { trend, type TrendSeries } from '../../src/answers/trend';
import { treeResults } from '../../src/results/tree/treeResults';
import { filesUnder } from './filesUnder';
import { Tally } from './tally';

const UNITS: Record<string, string> = { MiB: 'bytes', '1/s': 'pods/s', '': 'count' };

interface DataItem {
  data: Record<string, number>;
  unit: string;
  labels?: Record<string, string>;
}

/** One of perf-dash's numbers, in our terms. */
interface Wanted {
  build: string;
  filters: Filter[];
  stat: string;
  unit: string;
  value: number;
  /** It is a zero that docs/perf-dash.md lets us leave out. */
  mayBeMissing: boolean;
}

export async function checkPerfDashNumbers(logs: string, replies: string): Promise<Tally> {
  const engine = createEngine(treeResults(directoryStorage(logs)), settingsSchema.parse({}));
  const tally = new Tally();
  for (const path of filesUnder(replies)) {
    const [job, category, name] = path.replace(/\.json$/, '').split(sep);
    const chart = `${category}/${name}`;
    const builds: Record<string, DataItem[]> = JSON.parse(readFileSync(join(replies, path), 'utf8')).builds;
    const numbers = Object.entries(builds).flatMap(([build, items]) =>
      items.flatMap((item) => numbersOf(engine, chart, build, item))
    );
    const { series, warnings } = await trend(engine, migrateQuery({ jobs: [job], metrics: [chart] }), {});
    tally.failures.push(...warnings.filter(({ file }) => file).map(({ message }) => message));
    const rawNumbers = await rawNumbersByRun(engine, series);
    const identity = ({ build, filters, stat }: Wanted) => JSON.stringify([build, filters, stat]);
    for (const alike of group(numbers, identity).values()) {
      const found = valuesIn(series, alike[0]);
      const outcome = judge(chart, alike, found, rawNumbers.get(alike[0].build));
      if (outcome) {
        alike.forEach(() => tally.count(outcome));
      } else {
        tally.failures.push(
          `${path} ${identity(alike[0])}: ${alike.map(({ value }) => value)}, but we have [${found}]`
        );
      }
    }
  }
  return tally;
}

function numbersOf({ namer }: Engine, chart: string, build: string, { data, unit, labels }: DataItem): Wanted[] {
  const link = `#/?${new URLSearchParams({ jobname: 'any', ...labels })}`;
  const filters = labelFilters(migrateQuery(queryFromPerfDashLink(link, namer)));
  const isAllZero = Object.values(data).every((value) => value === 0);
  return Object.entries(data).map(([key, value]) => {
    const isRestarts = chart.startsWith('SystemPodMetrics/');
    const container: Filter = { label: 'container', operator: '=', values: [key] };
    return {
      build,
      filters: isRestarts ? [container] : filters,
      stat: isRestarts ? 'RestartCount' : statOf(chart, key),
      unit: UNITS[unit] ?? unit,
      value: unit === 'MiB' ? value * 2 ** 20 : value,
      mayBeMissing: value === 0 && unit !== '' && (isAllZero || ['Average', 'Max'].includes(key)),
    };
  });
}

function statOf(chart: string, key: string): string {
  if (chart.endsWith('ByClient')) {
    return 'RequestCount';
  }
  return key === 'RequestCount' ? 'Count' : statName(key);
}

function valuesIn(series: TrendSeries[], { build, filters, stat, unit }: Wanted): number[] {
  const matches = compileFilters(filters);
  return series
    .filter((each) => each.stat === stat && each.unit === unit && matches(each.labels))
    .flatMap(({ points }) => points.find(({ run }) => run.id === build)?.value ?? []);
}

/** Every number that was read, before naming folds any. */
async function rawNumbersByRun({ results }: Engine, series: TrendSeries[]): Promise<Map<string, Set<number>>> {
  const byRun = new Map<string, Set<number>>();
  for (const [metric, [{ points }]] of group(series, (each) => each.metric)) {
    for (const { run } of points) {
      const tables = await results.tables(run, metric, { warn: () => undefined });
      const numbers = tables.flatMap(({ columns }) => columns.flatMap(({ values }) => [...values]));
      byRun.set(run.id, new Set([...(byRun.get(run.id) ?? []), ...numbers]));
    }
  }
  return byRun;
}

/** `alike` are perf-dash's numbers that we keep in one series; `found` are ours that one of its names covers. */
function judge(chart: string, alike: Wanted[], found: number[], raw?: Set<number>): string | undefined {
  if (found.length === 0) {
    return alike.every(({ mayBeMissing }) => mayBeMissing) ? 'a zero for no samples, which we leave out' : undefined;
  }
  const isByClient = chart.endsWith('ByClient');
  const values = alike.map(({ value }) => value);
  const expected = (isByClient ? sum(values) : max(values)) ?? NaN;
  if (!(Math.abs(Math.max(...found) - expected) <= Math.abs(expected) * 1e-12)) {
    return undefined;
  }
  if (alike.length > 1 && isByClient) {
    return "one of a client's versions, whose sum is the same";
  }
  if (alike.length > 1) {
    const wereRead = values.every((value) => raw?.has(value));
    return wereRead ? 'read the same, then folded with other nodes or etcd peers to the same maximum' : undefined;
  }
  return found.length > 1 ? 'the same as the maximum of series that we keep apart' : 'the same';
}
