import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { builds, latency, startOf } from '../../dev/support/builds';
import { tempDir, type Files } from '../../dev/support/tempDir';
import { configSchema } from '../../src/model/config';
import { trend } from '../../src/answers/trend';
import { writeIndex } from '../../src/indexer/writeIndex';
import { engineOver, queryFor } from '../support/engineOver';

/** Runs whose one latency counts the days from 1. */
export const daily = (count: number) => builds(count, (day) => ({ artifacts: latency(day + 1) }));

/** The values of `daily` runs, as a trend gives them. */
export const upTo = (last: number, first = 1) => [Array.from({ length: last - first + 1 }, (_, day) => day + first)];

export const plainResults = (values: Record<string, number>) =>
  JSON.stringify(Object.entries(values).map(([name, value]) => ({ name, value, unit: 'ms' })));

/** A finished build whose id is a counter. */
export function numbered(id: number, day: number, values: number | Record<string, number>, job = 'load'): Files {
  const timestamp = startOf(day) / 1000;
  return {
    [`${job}/${id}/started.json`]: JSON.stringify({ timestamp }),
    [`${job}/${id}/finished.json`]: JSON.stringify({ timestamp: timestamp + 60, passed: true }),
    [`${job}/${id}/artifacts/results.json`]: plainResults(typeof values === 'number' ? { login: values } : values),
  };
}

export const index = (source: string | undefined, out: string, { settings = {}, ...options } = {}) =>
  writeIndex(source, out, configSchema.parse(settings), options);

export const ask = async (out: string, fields = {}, settings = {}) =>
  trend((await engineOver(out, settings)).engine, queryFor(fields), {});

export const filesIn = (out: string, part = '') =>
  readdirSync(out, { recursive: true, encoding: 'utf8' })
    .map((path) => join(out, path))
    .filter((path) => path.includes(part) && statSync(path).isFile());

export const contentOf = (out: string) => filesIn(out).map((path) => [path, readFileSync(path, 'latin1')]);

export async function indexed(files: Files) {
  const [tree, out] = [tempDir(files), tempDir()];
  await index(tree, out);
  return { tree, out };
}

export function flipOneBit(path: string): void {
  writeFileSync(
    path,
    readFileSync(path).map((byte, at) => (at === 40 ? byte ^ 1 : byte))
  );
}
