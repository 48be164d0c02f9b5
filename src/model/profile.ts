/**
 * A profile is a metric like any other, with a row for each of its largest functions. Three tables of details go with
 * that one, so that whatever keeps a run's tables keeps its flame graph too: every function, the call tree, and the scale.
 */
import { sort, sum } from 'd3-array';
import { DETAIL, isDetail, type Table, type ValueColumn } from './table';

export const FUNCTION = 'Function';
/** Stands for the functions that are too small to be named. */
export const OTHER = '(other)';

/** Ends the metric of a profile that is freely named, since `cpu` alone could be any result. */
export const PROFILE_SUFFIX = '.pprof';
const CLUSTER_LOADER_PROFILE = /^(?!GenericPrometheusQuery).+_(CPU|Memory|Mutex|Block)Profile(_|$)/;

/** Profiles are evidence: only what names one reads it. */
export const isProfile = (metric: string) => metric.endsWith(PROFILE_SUFFIX) || CLUSTER_LOADER_PROFILE.test(metric);

/** So many functions by `self` are series, and as many by `total`. Each is listed in an index's manifest. */
const FUNCTIONS_AS_SERIES = 100;

/** `self` was spent in a function's own code, and `total` with what it called. */
export interface Cost {
  self: number;
  total: number;
}

export interface ProfiledFunction extends Cost {
  name: string;
  file: string;
}

/** A function under one chain of callers. Both numbers are positions; the root has -1 for each. */
export interface Call extends Cost {
  parent: number;
  function: number;
}

/** Costs are sums of samples, which add up where profiles are merged. Divided by `weight`, they are in `unit`. */
export interface Profile {
  unit: string;
  /** How long CPU was sampled, or how many snapshots were taken. */
  weight: number;
  /** The cost that one sample stands for; zero where that is unknown. */
  grain: number;
  functions: ProfiledFunction[];
  /** The root first, and a caller before its callees. The smallest calls are left out. */
  calls: Call[];
}

export const wholeOf = ({ calls }: Profile) => calls[0].total;

/** Some of a profile's functions in its unit, and a row for the rest. */
export function withRest(profile: Profile, kept: ProfiledFunction[]): ProfiledFunction[] {
  const rest = wholeOf(profile) - sum(kept, ({ self }) => self);
  const other = rest > 1e-9 * wholeOf(profile) ? [{ name: OTHER, file: '', self: rest, total: rest }] : [];
  const { weight } = profile;
  return [...kept, ...other].map(({ name, file, self, total }) => ({
    name,
    file,
    self: self / weight,
    total: total / weight,
  }));
}

export function tablesOfProfile(profile: Profile): Table[] {
  const { unit, functions, calls } = profile;
  const largest = (key: keyof Cost) => sort(functions, (each) => -each[key]).slice(0, FUNCTIONS_AS_SERIES);
  const rows = withRest(profile, [
    ...new Set([...largest('self').filter(({ self }) => self > 0), ...largest('total')]),
  ]);
  const names = (some: ProfiledFunction[]) => ({ name: FUNCTION, values: some.map(({ name }) => name) });
  const columns = <Key extends string>(some: Array<Record<NoInfer<Key>, number>>, stats: Key[], detail?: string) =>
    stats.map((stat): ValueColumn => {
      const values = new Float64Array(some.map((row) => row[stat]));
      return detail
        ? { stat, unit, values, labels: { [DETAIL]: detail } }
        : { stat, unit, values, labels: {}, better: 'lower' };
    });
  return [
    { rowCount: rows.length, labels: [names(rows)], columns: columns(rows, ['self', 'total']) },
    {
      rowCount: functions.length,
      labels: [names(functions), { name: 'File', values: functions.map(({ file }) => file) }],
      columns: columns(functions, ['self', 'total'], 'functions'),
    },
    { rowCount: calls.length, labels: [], columns: columns(calls, ['parent', 'function', 'self', 'total'], 'calls') },
    { rowCount: 1, labels: [], columns: columns([profile], ['weight', 'grain'], 'scale') },
  ];
}

/** Undefined where the tables are not those of a profile. */
export function profileIn(tables: Table[]): Profile | undefined {
  const [functions, calls, scale] = ['functions', 'calls', 'scale'].map((detail) =>
    tables.find((table) => isDetail(table) && table.columns[0].labels[DETAIL] === detail)
  );
  if (!functions || !calls || !scale) {
    return undefined;
  }
  const numbers = ({ columns }: Table, ...stats: string[]) =>
    stats.map((stat) => columns.find((column) => column.stat === stat)?.values ?? []);
  const [names, files] = [FUNCTION, 'File'].map((label) => functions.labels.find(({ name }) => name === label)?.values);
  const [self, total] = numbers(functions, 'self', 'total');
  const [parent, called, selfOfCall, totalOfCall] = numbers(calls, 'parent', 'function', 'self', 'total');
  const [[weight], [grain]] = numbers(scale, 'weight', 'grain');
  return {
    unit: scale.columns[0].unit,
    weight,
    grain,
    functions: (names ?? []).map((name, at) => ({ name, file: files?.[at] ?? '', self: self[at], total: total[at] })),
    calls: Array.from(parent, (caller, at) => ({
      parent: caller,
      function: called[at],
      self: selfOfCall[at],
      total: totalOfCall[at],
    })),
  };
}

/** Without the folders of its package: `cacher.(*Cacher).List`. */
export const shortName = (name: string) => name.replace(/^[^[( ]*\//, '');
