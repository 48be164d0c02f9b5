import { getBackendSrv, isFetchError, type FetchError } from '@grafana/runtime';
import { lastValueFrom } from 'rxjs';
import type { Transport } from '../../storage/storage';

/** What Grafana's proxy answers, with status 400, in place of the source's 401. */
const UNAUTHORIZED = 'Authentication to data source failed';

/** Sends a GET to Grafana's data proxy, and answers as `fetch` would: an HTTP error is a response. */
export const proxyTransport: Transport = async (url, { signal }) => {
  try {
    const { data, status, headers } = await lastValueFrom(
      getBackendSrv().fetch<ArrayBuffer>({
        url,
        method: 'GET',
        responseType: 'arraybuffer',
        abortSignal: signal,
        showErrorAlert: false,
        // The query inspector would hold on to every artifact.
        hideFromInspector: true,
      })
    );
    return new Response(data.byteLength > 0 ? data : null, { status, headers });
  } catch (error) {
    signal.throwIfAborted();
    if (isFetchError(error) && error.status >= 400) {
      return failedResponse(error);
    }
    throw error;
  }
};

function failedResponse({ status, data }: FetchError<unknown>): Response {
  const body = data instanceof ArrayBuffer ? new TextDecoder().decode(data) : JSON.stringify(data ?? '');
  return new Response(body, { status: status === 400 && body.includes(UNAUTHORIZED) ? 401 : status });
}
