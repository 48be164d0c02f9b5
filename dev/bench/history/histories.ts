/** Real histories as plain numbers, so that a score depends on no reader. Lower is better in every series. */
import { groups, sort } from 'd3-array';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Papa from 'papaparse';

export interface History {
  name: string;
  /** When each run with results started, oldest first. */
  starts: number[];
  /** By name, with an entry for each run. */
  series: Map<string, Array<number | null>>;
}

interface Measured {
  start: number;
  values: Map<string, number>;
}

/** The folder holds KubeVirt's jobs as `JOB/BUILD/results.json`, and `.csv.gz` files of time, name, value and better. */
export function readHistories(folder: string): History[] {
  return readdirSync(folder).map((name) => {
    const runs = name.endsWith('.csv.gz') ? csvRuns(join(folder, name)) : kubeVirtRuns(join(folder, name));
    const names = new Set(runs.flatMap(({ values }) => [...values.keys()]));
    return {
      name: name.replace(/\.csv\.gz$/, ''),
      starts: runs.map(({ start }) => start),
      series: new Map([...names].map((each) => [each, runs.map(({ values }) => values.get(each) ?? null)])),
    };
  });
}

function csvRuns(file: string): Measured[] {
  const text = gunzipSync(readFileSync(file)).toString();
  const { data } = Papa.parse<Record<string, string>>(text, { header: true, skipEmptyLines: true });
  const runs = groups(data, ({ time }) => time).map(([time, rows]) => ({
    start: Date.parse(time),
    values: new Map(
      rows
        .filter(({ value }) => Number(value) > 0)
        .map(({ name, value, better }) => [name, better === 'higher' ? 1 / Number(value) : Number(value)])
    ),
  }));
  return sort(runs, ({ start }) => start);
}

type KubeVirtTests = Record<string, { Values?: Record<string, { value: number }> } | null>;

function kubeVirtRuns(job: string): Measured[] {
  const files = readdirSync(job).map((build) => join(job, build, 'results.json'));
  const runs = files.filter(existsSync).map((file) => {
    const { JobDirCreationTime, ...tests } = JSON.parse(readFileSync(file, 'utf8'));
    const values = Object.entries(tests as KubeVirtTests).flatMap(([test, results]) =>
      Object.entries(results?.Values ?? {}).map(([name, { value }]) => [`${test} ${name}`, value] as const)
    );
    return { start: Date.parse(JobDirCreationTime), values: new Map(values) };
  });
  return sort(
    runs.filter(({ values }) => values.size > 0),
    ({ start }) => start
  );
}
