/** The real data source over the synthetic demo, served on loopback behind the preview's stand-in for the data proxy. */
import { dateTime, type DataFrame, type DataQueryRequest, type DataSourceInstanceSettings } from '@grafana/data';
import { join } from 'node:path';
import { lastValueFrom } from 'rxjs';
import { DEMO_ALIASES } from '../../dev/demo/demoJobs';
import { writeDemo } from '../../dev/demo/writeDemo';
import { proxyTarget } from '../../dev/preview/dataProxy';
import { startGcsServer } from '../../dev/support/gcsServer';
import { tempDir } from '../../dev/support/tempDir';
import { startWebServer } from '../../dev/support/webServer';
import { DataSource } from '../../src/grafana/dataSource';
import type { SavedOptions, SavedQuery } from '../../src/grafana/options';
import plugin from '../../src/plugin.json';
import { provideBackend, provideVariables } from './grafanaServices';

export const NOW = Date.parse('2026-06-30T12:00:00Z');
export const DAY = 86_400_000;
export const USAGE = 'ResourceUsageSummary_load';
export const LATENCY = 'APIResponsivenessPrometheus_simple_load';

/** kube-proxy's memory on AWS, whose workers regressed in the last six runs. */
export const KUBE_PROXY = {
  jobs: ['aws-demo'],
  metrics: [USAGE],
  stats: ['p99'],
  filters: [
    { label: 'component', operator: '=', values: ['kube-proxy'] },
    { label: 'Resource', operator: '=', values: ['memory'] },
  ],
};

const PROXY = '/api/datasources/proxy/uid/demo';

export type Demo = Awaited<ReturnType<typeof startDemo>>;

export async function startDemo() {
  const root = tempDir();
  await writeDemo(join(root, 'logs'), { now: NOW });
  const [gcs, web] = await Promise.all([startGcsServer({ root, bucket: 'results' }), startWebServer({ root })]);
  provideVariables();
  return {
    root,
    gcs,
    web,
    close: () => Promise.all([gcs.close(), web.close()]),
    /** A data source on the bucket, unless `options` say otherwise. */
    open(options: SavedOptions = {}, address = `${web.url}/logs`): DataSource {
      const runUrl = 'https://prow.example.com/view/{job}/{run}';
      const jsonData = {
        bucket: 'results',
        path: 'logs',
        aliases: DEMO_ALIASES,
        endpoint: gcs.url,
        runUrl,
        ...options,
      };
      const stored = { uid: 'demo', name: 'Demo', type: plugin.id, url: address, jsonData };
      provideBackend(({ url, method = '', abortSignal: signal }) =>
        fetch(proxyTarget(plugin.routes, stored, method, url.slice(PROXY.length + 1)), { signal })
      );
      return new DataSource({ ...stored, url: PROXY, meta: plugin } as DataSourceInstanceSettings<SavedOptions>);
    },
  };
}

export function rangeOf(from: number, to: number) {
  const range = { from: dateTime(from), to: dateTime(to) };
  return { ...range, raw: range };
}

export function requestFor(targets: object[], more: Partial<DataQueryRequest> = {}): DataQueryRequest<SavedQuery> {
  const named = targets.map((target, index) => ({ refId: 'ABCD'[index], ...target }));
  return {
    range: rangeOf(NOW - 20 * DAY, NOW),
    scopedVars: {},
    ...more,
    targets: named,
  } as DataQueryRequest<SavedQuery>;
}

/** The final frames of one query. Rejects with the query's error. */
export async function framesOf(
  source: DataSource,
  query: object,
  more?: Partial<DataQueryRequest>
): Promise<DataFrame[]> {
  const { data, errors } = await lastValueFrom(source.query(requestFor([query], more)));
  return errors ? Promise.reject(new Error(errors[0].message)) : data;
}

export const legendsOf = (frames: DataFrame[]) => frames.map(({ fields }) => fields[1].config.displayNameFromDS);
export const noticesOf = (frames: DataFrame[]) =>
  frames.flatMap(({ meta }) => meta?.notices ?? []).map(({ text }) => text);

export function rowsOf({ fields, length }: DataFrame) {
  return Array.from({ length }, (_, row) => Object.fromEntries(fields.map(({ name, values }) => [name, values[row]])));
}
