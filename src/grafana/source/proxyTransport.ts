import { getBackendSrv, isFetchError, type FetchError } from '@grafana/runtime';
import { lastValueFrom } from 'rxjs';
import { withPace } from '../../storage/http';
import type { Transport } from '../../storage/storage';

/** What Grafana's proxy answers, with status 400, in place of the source's 401. */
const UNAUTHORIZED = 'Authentication to data source failed';

/** The proxy's own failures, which come with no word of explanation. */
const GATEWAY_FAULTS = new Map([
  [502, 'Grafana could not connect to the server'],
  [504, 'the server did not answer Grafana in time'],
]);

/**
 * Grafana runs five data requests at a time, queues the rest, and answers only once a whole body is there. With four,
 * the waiting is done in our own queue, where no clock runs. Its proxy gives up on a silent server long before we do.
 */
const PACE = { concurrency: 4, stallMs: 180_000 };

/** An index's data files, which are named after their bytes, and so are the same from any source and for ever. */
const NAMED_BY_DIGEST = /\/[0-9a-f]{16}\.\w+$/;

/**
 * Sends GETs to Grafana's data proxy, and answers as `fetch` would: an HTTP error is a response.
 *
 * The proxy's path stays the same when the settings point elsewhere, and a server would vouch for the browser's copy of
 * another's file if its own is older. So `sourceTag` goes into each URL, and the browser must ask before using a copy.
 */
export function proxyTransport(sourceTag: string): Transport {
  return withPace((url, { signal }) => {
    if (url.includes('/jobs/') && NAMED_BY_DIGEST.test(url)) {
      return send(url, {}, signal);
    }
    // A bucket's listing has a query of its own, and is never cached.
    const isListing = /-list\/?\?/.test(url);
    const tagged = isListing ? url : `${url}${url.includes('?') ? '&' : '?'}x-source=${sourceTag}`;
    return send(tagged, { 'Cache-Control': 'max-age=0' }, signal);
  }, PACE);
}

async function send(url: string, moreHeaders: Record<string, string>, signal: AbortSignal): Promise<Response> {
  try {
    const { data, status, headers } = await lastValueFrom(
      getBackendSrv().fetch<ArrayBuffer>({
        url,
        method: 'GET',
        // Grafana would ask for JSON, to which some servers answer with a listing in a format of their own.
        headers: { Accept: '*/*', ...moreHeaders },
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
    if (!isFetchError(error)) {
      throw error;
    }
    return failedResponse(error);
  }
}

function failedResponse({ status, statusText, data }: FetchError<unknown>): Response {
  const body = data instanceof ArrayBuffer ? new TextDecoder().decode(data) : JSON.stringify(data ?? '');
  if (status < 300) {
    throw new Error(statusText || 'Grafana did not answer');
  }
  if (body === '' && GATEWAY_FAULTS.has(status)) {
    throw new Error(`HTTP ${status}: ${GATEWAY_FAULTS.get(status)}`);
  }
  return new Response(body || null, { status: status === 400 && body.includes(UNAUTHORIZED) ? 401 : status });
}
