/** The one way to the network: a bounded number of requests at a time, each retried while its failure may pass. */
import pLimit, { LimitFunction } from 'p-limit';
import pRetry from 'p-retry';
import { HOUR_MS } from '../model/units';
import { abortable, download, Download, Reply } from './download';
import { PassingError } from './failures';
import { StorageError, Transport } from './storage';

export interface Pace {
  /** Requests in flight at once. */
  concurrency: number;
  /** The least wait before the first retry. It doubles each time, and jitter adds up to as much again. */
  backoffMs: number;
  /** How long to wait for the headers, and then for each piece of the body. */
  stallMs: number;
}

/** Suits Grafana, whose fetch queues requests and answers only once the whole body is there. */
const DEFAULT_PACE: Pace = { concurrency: 8, backoffMs: 200, stallMs: 60_000 };

/** More would ride out a longer outage, and take twice as long each to report a real one. */
const MAX_TRIES = 6;

/** The longest `Retry-After` that is waited out. Longer would leave a panel or a pass hanging with no word of why. */
const LONGEST_PAUSE_MS = 60_000;

interface Lane extends Pace {
  limit: LimitFunction;
  /** The server asked that nothing be sent before this time. */
  pausedUntil: number;
}

type PacedTransport = Transport & { lane?: Lane };

/** The same transport, at another pace than the default and with a queue of its own. */
export function withPace(transport: Transport, pace: Partial<Pace>): Transport {
  const paced: Transport = (url, init) => transport(url, init);
  laneOf(paced, { ...DEFAULT_PACE, ...pace });
  return paced;
}

function laneOf(transport: PacedTransport, pace = DEFAULT_PACE): Lane {
  return (transport.lane ??= { ...pace, limit: pLimit(pace.concurrency), pausedUntil: 0 });
}

/** Rejects with a `StorageError`, or with the signal's reason. */
export function fetchBytes(transport: Transport, url: string, signal?: AbortSignal): Promise<Uint8Array> {
  const subject = url.replace(/\/\/[^/]*@/, '//').replace(/[?#].*/s, '');
  return fetchFile(transport, { url, subject, signal });
}

export function fetchFile(transport: Transport, request: Download): Promise<Uint8Array> {
  return fetchReply(transport, request, (reply) => {
    if (reply.redirectedTo && reply.redirectedTo === new URL(`${request.url}/`, reply.redirectedTo).href) {
      throw new StorageError('missing', `${request.subject} is a folder, not a file.`);
    }
    if (isWebPage(reply) && !/\.html?$/i.test(request.subject)) {
      throw new PassingError(
        request.subject,
        'the server sent a web page in its place, such as an error or sign-in page'
      );
    }
    return reply.bytes;
  });
}

/** `parse` gives undefined for text that is not a whole listing, which is then asked for again. */
export function fetchListing<T>(
  transport: Transport,
  request: Download,
  parse: (text: string) => T | undefined
): Promise<T> {
  return fetchReply(transport, request, (reply) => {
    const listing = parse(new TextDecoder().decode(reply.bytes));
    if (listing === undefined) {
      const sent = isWebPage(reply) ? 'a web page that is' : 'a reply that is';
      throw new PassingError(request.subject, `the server sent ${sent} not a complete folder listing`);
    }
    return listing;
  });
}

function isWebPage({ contentType, bytes }: Reply): boolean {
  return /^text\/html/i.test(contentType) && /^\s*</.test(new TextDecoder().decode(bytes.subarray(0, 256)));
}

function fetchReply<T>(transport: Transport, request: Download, accept: (reply: Reply) => T): Promise<T> {
  const lane = laneOf(transport);
  // A signal of our own, since Node warns when many requests listen to the same one.
  const signal = request.signal && AbortSignal.any([request.signal]);
  let patience = MAX_TRIES;
  const result = pRetry(() => lane.limit(whenAllowed, transport, lane, request).then(accept), {
    signal,
    minTimeout: lane.backoffMs,
    randomize: true,
    shouldRetry: ({ error }) => error instanceof PassingError && (patience -= error.cost) > 0,
  });
  return signal ? abortable(result, signal) : result;
}

/** A server that tells one request to wait means all of them. */
async function whenAllowed(transport: Transport, lane: Lane, request: Download): Promise<Reply> {
  for (let wait = lane.pausedUntil - Date.now(); wait > 0; wait = lane.pausedUntil - Date.now()) {
    if (wait > LONGEST_PAUSE_MS) {
      const cause = `the server asked for no requests before ${new Date(lane.pausedUntil).toISOString()}`;
      throw new StorageError('unavailable', `Could not read ${request.subject}: ${cause}.`);
    }
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
  return download(transport, request, {
    stallMs: lane.stallMs,
    onRetryAfter(header) {
      const until = /^\d+$/.test(header) ? Date.now() + Number(header) * 1000 : Date.parse(header);
      // A wild value must not shut a page out until it is reloaded.
      lane.pausedUntil = Math.max(lane.pausedUntil, Math.min(until || 0, Date.now() + HOUR_MS));
    },
  });
}
