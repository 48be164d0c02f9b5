import { LIMITS } from '../model/limits';
import { connectionError, PassingError, stallError, statusError, tooLargeError } from './failures';
import { concatenate, StorageError, Transport } from './storage';

export interface Download {
  url: string;
  /** Names it in messages, where the URL may be a proxy's. */
  subject: string;
  signal?: AbortSignal;
}

export interface Reply {
  bytes: Uint8Array;
  contentType: string;
  /** Where the reply came from, if the request was redirected. */
  redirectedTo?: string;
}

/** Holds a bucket's explanation, and spares the download of a whole error page. */
const ERROR_BODY_BYTES = 4096;

/** A body that brings less in the time of a stall is a trickle. More would give up on a slow, shared line. */
const LEAST_PROGRESS_BYTES = 16 * 1024;
/** A whole body may take as long as so many stalls, which in Node is ten minutes. Fewer would refuse large files. */
const STALLS_PER_BODY = 40;

/** Slow to show and seldom passing, so it gets two tries. */
const TRICKLE_COST = 3;

export interface Patience {
  stallMs: number;
  /** Told the `Retry-After` header of a failure. */
  onRetryAfter(header: string): void;
}

/** One attempt at a whole, successful reply. Gives up after `stallMs` with no progress, or next to none. */
export async function download(transport: Transport, request: Download, patience: Patience): Promise<Reply> {
  const { stallMs } = patience;
  const { url, subject } = request;
  request.signal?.throwIfAborted();
  const attempt = new AbortController();
  const signal = request.signal ? AbortSignal.any([request.signal, attempt.signal]) : attempt.signal;

  async function inTime<T>(step: Promise<T>): Promise<T> {
    const timer = setTimeout(() => attempt.abort(stallError(subject, stallMs)), stallMs);
    return abortable(step, signal).finally(() => clearTimeout(timer));
  }

  try {
    const response = await inTime(transport(url, { signal }));
    const retryAfter = response.ok ? null : response.headers.get('retry-after');
    if (retryAfter) {
      patience.onRetryAfter(retryAfter);
    }
    const checkPace = paceCheck(subject, stallMs);
    return await receive(response, subject, (step, size) => {
      // A refusal leaves this step behind, and the abort then fails it.
      step.catch(() => undefined);
      checkPace(size);
      return inTime(step);
    });
  } catch (error) {
    signal.throwIfAborted();
    // Frees the connection of a body that was not read to its end.
    attempt.abort();
    throw error instanceof StorageError ? error : connectionError(subject, error);
  }
}

/** Waits for the next piece of a body of which `size` bytes have come. */
type Guard = <T>(step: Promise<T>, size: number) => Promise<T>;

function paceCheck(subject: string, stallMs: number): (size: number) => void {
  const start = Date.now();
  let mark = { time: start, size: 0 };
  return (size) => {
    const time = Date.now();
    mark = size - mark.size >= LEAST_PROGRESS_BYTES ? { time, size } : mark;
    if (time - mark.time > stallMs || time - start > STALLS_PER_BODY * stallMs) {
      const seconds = Math.round((time - start) / 1000);
      throw new PassingError(subject, `the reply came too slowly, ${size} bytes in ${seconds} s`, TRICKLE_COST);
    }
  };
}

async function receive(response: Response, subject: string, inTime: Guard): Promise<Reply> {
  if (!response.ok) {
    const body = await readUpTo(response, ERROR_BODY_BYTES, inTime).catch(() => undefined);
    throw statusError(subject, response.status, new TextDecoder().decode(body));
  }
  const announced = Number(response.headers.get('content-length'));
  const bytes = announced > LIMITS.artifactBytes ? undefined : await readUpTo(response, LIMITS.artifactBytes, inTime);
  if (!bytes) {
    throw tooLargeError(subject);
  }
  return {
    bytes,
    contentType: response.headers.get('content-type') ?? '',
    redirectedTo: response.redirected ? response.url : undefined,
  };
}

/** Undefined as soon as the body passes the limit. Fetch has undone any Content-Encoding by now. */
async function readUpTo(response: Response, limit: number, inTime: Guard): Promise<Uint8Array | undefined> {
  const reader = response.body?.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  while (reader) {
    const { done, value } = await inTime(reader.read(), size);
    if (done) {
      break;
    }
    size += value.length;
    if (size > limit) {
      return undefined;
    }
    chunks.push(value);
  }
  return concatenate(chunks, size);
}

/** Settles as `work` does, or with the signal's reason as soon as it aborts, even if the work pays it no heed. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
    if (signal.aborted) {
      abort();
    }
  });
}
