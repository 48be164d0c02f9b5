/** A stand-in for the backend of Grafana's Prometheus data source: the body of `/api/ds/query` in, frames out. */
import type { DataFrameJSON } from '@grafana/data';

interface PrometheusQuery {
  refId: string;
  expr: string;
  instant?: boolean;
  legendFormat?: string;
  intervalMs?: number;
}

type Sample = [seconds: number, value: string];

interface PrometheusReply {
  error?: string;
  data?: { result: Array<{ metric: Record<string, string>; value?: Sample; values?: Sample[] }> };
}

interface Body {
  from: string;
  to: string;
  queries: PrometheusQuery[];
}

const MIN_STEP_SECONDS = 15;

export async function queryPrometheus(url: string, body: Body): Promise<object> {
  const results = await Promise.all(body.queries.map(async (query) => [query.refId, await answer(url, query, body)]));
  return { results: Object.fromEntries(results) };
}

async function answer(url: string, query: PrometheusQuery, { from, to }: Body) {
  const step = Math.max(MIN_STEP_SECONDS, Math.round((query.intervalMs ?? 0) / 1000));
  const aligned = (time: string) => String(Math.floor(Number(time) / 1000 / step) * step);
  const when: Record<string, string> = query.instant
    ? { time: String(Number(to) / 1000) }
    : { start: aligned(from), end: aligned(to), step: String(step) };
  const response = await fetch(`${url}/api/v1/${query.instant ? 'query' : 'query_range'}`, {
    method: 'POST',
    body: new URLSearchParams({ query: query.expr, ...when }),
  });
  const { error, data }: PrometheusReply = await response.json();
  const frames = data?.result.map(({ metric, value, values }) =>
    toFrame(query, metric, values ?? (value ? [value] : []))
  );
  return { status: response.status, error, frames };
}

function toFrame({ refId, legendFormat }: PrometheusQuery, labels: Record<string, string>, samples: Sample[]) {
  const displayNameFromDS = legendFormat?.replace(/{{ *(\w+) *}}/g, (_, name: string) => labels[name] ?? '');
  const fields = [
    { name: 'Time', type: 'time' },
    { name: labels.__name__ ?? 'Value', type: 'number', labels, config: { displayNameFromDS } },
  ];
  const values: NonNullable<DataFrameJSON['data']>['values'] = [
    samples.map(([seconds]) => seconds * 1000),
    samples.map(([, value]) => Number(value)),
  ];
  return { schema: { refId, fields }, data: { values } };
}
