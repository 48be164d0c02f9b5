/** Prometheus as reached through another of Grafana's data sources, whose address and authentication are reused. */
import {
  CoreApp,
  FieldType,
  LoadingState,
  toUtc,
  type DataFrame,
  type DataQueryRequest,
  type DataQueryResponse,
  type DataSourceApi,
} from '@grafana/data';
import { getDataSourceSrv } from '@grafana/runtime';
import { LRUCache } from 'lru-cache';
import { filter, firstValueFrom, from, fromEvent, NEVER, takeUntil } from 'rxjs';
import { RULE_INTERVAL_MS } from '../../descheduler/constants';
import type { Prometheus, RangeSeries, Steps } from '../../descheduler/grid';
import { messageOf, UserError } from '../../model/problems';
import type { ReadContext } from '../../results/results';

/** With room for this many points, Grafana keeps the step that it is given. */
const PROMETHEUS_POINT_LIMIT = 11_000;

export const NO_PROMETHEUS =
  "No Prometheus is configured, so there are no live scores. Choose one in this data source's settings.";

let requestCount = 0;

/** A dashboard's panels all ask the same things about the cluster, at the same moments. */
const recentInstants = new LRUCache<string, DataFrame[], () => Promise<DataFrame[]>>({
  max: 100,
  ttl: RULE_INTERVAL_MS / 2,
  fetchMethod: (_key, _stale, { context: ask }) => ask(),
  ignoreFetchAbort: true,
});

export async function delegatedPrometheus(uid: string, { signal, warn }: ReadContext): Promise<Prometheus> {
  const source = await findSource(uid);

  function read(frames: DataFrame[]): RangeSeries[] {
    signal?.throwIfAborted();
    for (const { severity, text } of frames.flatMap(({ meta }) => meta?.notices ?? [])) {
      if (severity !== 'info') {
        warn({ message: `${source.name} warns: ${text}` });
      }
    }
    return frames.flatMap(seriesOf);
  }

  return {
    range: async (expression, steps) =>
      read(await framesOf(source, requestFor(source, expression, steps, false), signal)),
    async instant(expression, time) {
      const steps = { start: time, end: time, stepMs: RULE_INTERVAL_MS };
      const context = () => framesOf(source, requestFor(source, expression, steps, true));
      const frames = await recentInstants.forceFetch(JSON.stringify([uid, time, expression]), { context });
      return read(frames).map(({ labels, values }) => ({ labels, value: values[0] }));
    },
  };
}

async function findSource(uid: string): Promise<DataSourceApi> {
  try {
    return await getDataSourceSrv().get(uid);
  } catch {
    throw new UserError(
      `The Prometheus data source "${uid}" was not found. Choose another in this data source's settings.`
    );
  }
}

/** Built from nothing, not from the panel's request: its ad hoc filters would be added to every selector. */
function requestFor(source: DataSourceApi, expr: string, steps: Steps, instant: boolean): DataQueryRequest {
  // In UTC, because Grafana aligns steps to the range's time zone.
  const range = { from: toUtc(steps.start), to: toUtc(steps.end) };
  const interval = `${steps.stepMs / 1000}s`;
  const target = { refId: 'A', datasource: source.getRef(), expr, instant, range: !instant, interval };
  return {
    // A repeated id would cancel the earlier request.
    requestId: `perftrends-prometheus-${++requestCount}`,
    // Explore would turn instant answers into one table.
    app: CoreApp.Dashboard,
    targets: [target],
    range: { ...range, raw: range },
    interval,
    intervalMs: steps.stepMs,
    maxDataPoints: PROMETHEUS_POINT_LIMIT,
    scopedVars: {},
    timezone: 'utc',
    startTime: Date.now(),
  };
}

async function framesOf(source: DataSourceApi, request: DataQueryRequest, signal?: AbortSignal): Promise<DataFrame[]> {
  const packets = from(source.query(request)).pipe(
    filter(({ state }) => state !== LoadingState.Loading),
    takeUntil(signal ? fromEvent(signal, 'abort') : NEVER)
  );
  const response = await firstValueFrom(packets).catch((error: unknown): DataQueryResponse => ({
    data: [],
    errors: [{ message: messageOf(error) }],
  }));
  signal?.throwIfAborted();
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- a failed HTTP request still sets `error` alone
  const error = response.errors?.[0] ?? response.error;
  if (error) {
    const cause = error.message ?? error.data?.message ?? 'it gave no reason';
    throw new UserError(`The Prometheus data source "${source.name}" failed: ${cause.replace(/\.$/, '')}.`);
  }
  return response.data;
}

function seriesOf({ fields, length }: DataFrame): RangeSeries[] {
  const times: number[] = fields.find(({ type }) => type === FieldType.time)?.values ?? [];
  return fields
    .filter(({ type }) => type === FieldType.number && length > 0)
    .map(({ labels = {}, values }) => ({ labels, times, values }));
}
