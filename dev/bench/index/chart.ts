import { median, sum } from 'd3-array';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { parseFilter } from '../../../src/model/filter';
import { migrateQuery, type Query } from '../../../src/model/query';
import { settingsSchema } from '../../../src/model/settings';
import { openSource } from '../../../src/node/openSource';
import { createEngine } from '../../../src/series/engine';
import { findChanges } from '../../../src/answers/changes';
import { listChoices } from '../../../src/answers/choices';
import { trend } from '../../../src/answers/trend';
import { startWebServer } from '../../support/webServer';
import { atMost, type Row } from '../printRows';

const REPEATS = 15;

const open = async (source: string) => createEngine(await openSource(source), settingsSchema.parse({}));

/** Every stat of kube-proxy's memory over 100 runs, of the AWS job where there is one. */
export async function chartQuery(index: string): Promise<Query> {
  const { choices: jobs } = await listChoices(await open(index), migrateQuery({}), {});
  return migrateQuery({
    jobs: jobs.find((job) => job.includes('aws')) ?? jobs[0],
    metrics: 'ResourceUsageSummary*',
    filters: ['container=~(kube-)?proxy', 'Resource=memory'].map(parseFilter),
    runs: { last: 100 },
  });
}

async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function typicalMilliseconds(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  while (times.length < REPEATS) {
    times.push(await millisecondsOf(work));
  }
  return median(times) ?? NaN;
}

export async function chartRows(index: string, query: Query): Promise<Row[]> {
  const coldChart = async () => trend(await open(index), query, {});
  const first = await millisecondsOf(coldChart);
  const cold = await typicalMilliseconds(coldChart);
  const engine = await open(index);
  const warm = await typicalMilliseconds(() => trend(engine, query, {}));
  const wholeJob = migrateQuery({ jobs: query.jobs, runs: query.runs });
  const changes = await millisecondsOf(async () => findChanges(await open(index), wholeJob, {}));

  const server = await startWebServer({ root: index, listing: false });
  const { series } = await trend(await open(server.url), query, {});
  const forChart = server.requests.splice(0);
  for (const of of ['jobs', 'metrics', 'nodeGroups', 'stats', 'labels'] as const) {
    await listChoices(await open(server.url), { ...query, choices: { of, key: '' } }, {});
  }
  await server.close();
  if (series.length === 0) {
    throw new Error('This tree has no kube-proxy memory to chart.');
  }
  const files = forChart.map((path) => join(index, decodeURIComponent(path))).filter(existsSync);
  return [
    atMost('Chart, kB compressed', sum(files, (file) => gzipSync(readFileSync(file)).length) / 1000, 31, 15),
    atMost('Chart, requests', forChart.length, 3),
    atMost('Chart in the engine, first in its process, ms', first, 100),
    atMost('Chart in the engine, cold, ms', cold, 100, 20),
    atMost('Chart in the engine, warm, ms', warm, 10, 2),
    atMost('Variable lists, data files read', server.requests.filter((path) => path.endsWith('.parquet')).length, 0),
    atMost("A whole job's changes, cold, ms", changes, 1000),
  ];
}
