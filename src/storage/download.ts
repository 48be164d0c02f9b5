import { LIMITS } from '../model/limits';
import { connectionError, stallError, statusError, tooLargeError } from './failures';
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

/** One attempt at a whole, successful reply. Gives up after `stallMs` without progress. */
export async function download(transport: Transport, request: Download, stallMs: number): Promise<Reply> {
  const { url, subject } = request;
  request.signal?.throwIfAborted();
  const attempt = new AbortController();
  const signal = request.signal ? AbortSignal.any([request.signal, attempt.signal]) : attempt.signal;

  async function inTime<T>(step: Promise<T>): Promise<T> {
    const timer = setTimeout(() => attempt.abort(stallError(subject, stallMs)), stallMs);
    return abortable(step, signal).finally(() => clearTimeout(timer));
  }

  try {
    return await receive(await inTime(transport(url, { signal })), subject, inTime);
  } catch (error) {
    signal.throwIfAborted();
    // Frees the connection of a body that was not read to its end.
    attempt.abort();
    throw error instanceof StorageError ? error : connectionError(subject, error);
  }
}

type Guard = <T>(step: Promise<T>) => Promise<T>;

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
    const { done, value } = await inTime(reader.read());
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
