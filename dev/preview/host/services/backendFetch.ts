import { urlUtil } from '@grafana/data';
import type { BackendSrvRequest, FetchResponse } from '@grafana/runtime';
import pLimit from 'p-limit';
import { Observable } from 'rxjs';

/** Without HTTP/2, Grafana runs this many data requests at a time, and the rest wait. */
const dataQueue = pLimit(5);

/** `getBackendSrv().fetch`: one response, or an error with `status` and `data`. Unsubscribing cancels the request. */
export function backendFetch<T>(config: BackendSrvRequest): Observable<FetchResponse<T>> {
  return new Observable((subscriber) => {
    const unsubscribed = new AbortController();
    const signal = AbortSignal.any([unsubscribed.signal, ...(config.abortSignal ? [config.abortSignal] : [])]);
    const isData = /^\/?api\/(datasources\/proxy|ds\/query)/.test(config.url);
    (isData ? dataQueue(() => send<T>(config, signal)) : send<T>(config, signal)).then(
      (response) => {
        subscriber.next(response);
        subscriber.complete();
      },
      (error) => subscriber.error(error)
    );
    return () => unsubscribed.abort();
  });
}

async function send<T>(config: BackendSrvRequest, signal: AbortSignal): Promise<FetchResponse<T>> {
  const response = await fetch(urlUtil.appendQueryToUrl(config.url, urlUtil.toUrlParams(config.params ?? {})), {
    method: config.method,
    headers: {
      Accept: 'application/json, text/plain, */*',
      ...(config.data && { 'content-type': 'application/json' }),
      ...config.headers,
    },
    body: config.data && JSON.stringify(config.data),
    signal,
  });
  const { ok, status, statusText, headers, redirected, type, url } = response;
  const data = await readBody(response, config.responseType);
  if (!ok) {
    throw { status, statusText, data, config };
  }
  return { ok, status, statusText, headers, redirected, type, url, data, config };
}

function readBody(response: Response, type: BackendSrvRequest['responseType']) {
  const isJson = response.headers.get('content-type')?.includes('json');
  const reader = type ?? (isJson ? 'json' : 'text');
  return response[reader === 'arraybuffer' ? 'arrayBuffer' : reader]();
}
