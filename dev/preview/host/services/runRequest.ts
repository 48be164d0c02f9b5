import {
  DataTopic,
  getProcessedDataFrames,
  LoadingState,
  type DataFrame,
  type DataQueryRequest,
  type DataQueryResponse,
  type DataSourceApi,
  type PanelData,
} from '@grafana/data';
import { toDataQueryError } from '@grafana/runtime';
import { catchError, defer, map, of, scan, startWith, type Observable } from 'rxjs';

/** Grafana's request runner: a packet replaces the earlier one with its key, and the panel sees them all. */
export function runRequest(
  source: DataSourceApi,
  request: DataQueryRequest,
  query: DataSourceApi['query'] = (sent) => source.query(sent)
): Observable<PanelData> {
  const waiting: PanelData = { state: LoadingState.Loading, series: [], request, timeRange: request.range };
  return defer(() => query(request)).pipe(
    catchError((error) => of<DataQueryResponse>({ data: [], errors: [toDataQueryError(error)] })),
    scan(
      (packets, packet) => new Map(packets).set(packet.key ?? packet.data[0]?.refId ?? 'A', packet),
      new Map<string, DataQueryResponse>()
    ),
    map((packets) => ({ ...waiting, ...combine([...packets.values()]) })),
    startWith(waiting)
  );
}

function combine(packets: DataQueryResponse[]): Partial<PanelData> {
  const frames = getProcessedDataFrames(packets.flatMap(({ data }) => data));
  const isAnnotation = (frame: DataFrame) => frame.meta?.dataTopic === DataTopic.Annotations;
  const errors = packets.flatMap((packet) => packet.errors ?? packet.error ?? []);
  const unfinished = packets.find(({ state }) => state === LoadingState.Loading || state === LoadingState.Streaming);
  return {
    state: errors.length > 0 ? LoadingState.Error : (unfinished?.state ?? LoadingState.Done),
    series: frames.filter((frame) => !isAnnotation(frame)),
    annotations: frames.filter(isAnnotation),
    ...(errors.length > 0 && { errors, error: errors[0] }),
  };
}
