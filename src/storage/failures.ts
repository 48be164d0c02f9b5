/** What can go wrong with a request, in the user's words. `subject` names what was asked for, and holds no secret. */
import { LIMITS } from '../model/limits';
import { messageOf } from '../model/problems';
import { MIB } from '../model/units';
import { StorageError } from './storage';

/** A failure that may pass, so the request is worth sending again. It uses up `cost` of the request's tries. */
export class PassingError extends StorageError {
  constructor(
    subject: string,
    cause: string,
    readonly cost = 1
  ) {
    super('unavailable', `Could not read ${subject}: ${cause}.`);
  }
}

/** For failures that are slow to show, or that seldom pass. */
const COSTLY = 2;

const UNREACHABLE = new Map([
  ['ECONNREFUSED', 'the server refused the connection'],
  ['ENOTFOUND', 'the host name is unknown'],
  ['EAI_AGAIN', 'the host name could not be looked up'],
  ['EHOSTUNREACH', 'the host cannot be reached'],
  ['ENETUNREACH', 'the network cannot be reached'],
  ['UND_ERR_CONNECT_TIMEOUT', 'the connection timed out'],
]);
const DROPPED = new Set(['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET', 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH']);

export function connectionError(subject: string, error: unknown): StorageError {
  // Node's fetch says only "fetch failed", and keeps the reason in `cause`.
  const cause = (error as { cause?: { code?: string } } | null)?.cause;
  if (DROPPED.has(cause?.code ?? '')) {
    return new PassingError(subject, 'the connection was dropped before the reply was complete');
  }
  const reason = UNREACHABLE.get(cause?.code ?? '') ?? `the connection failed (${oneLine(messageOf(cause ?? error))})`;
  return new PassingError(subject, reason, COSTLY);
}

export function stallError(subject: string, stallMs: number): StorageError {
  return new PassingError(subject, `the server sent nothing for ${stallMs / 1000} s`, COSTLY);
}

/** 400 counts: Grafana's proxy turns an upstream 401 into it, and S3 uses it for expired or misdirected signatures. */
export function isDenial(status: number): boolean {
  return status === 400 || status === 401 || status === 403;
}

export function statusError(subject: string, status: number, body: string): StorageError {
  const reply = describeReply(status, body);
  if (status === 404 || status === 410) {
    return new StorageError('missing', `${subject} was not found (${reply}).`);
  }
  if (status === 301 && body.includes('<Code>PermanentRedirect<')) {
    const region = /<Endpoint>[^<]*?\bs3[.-]([a-z]{2}(?:-[a-z]+)+-\d)\./.exec(body)?.[1];
    const remedy = `Set the region, or in Grafana the endpoint https://s3.${region ?? 'REGION'}.amazonaws.com`;
    return new StorageError('unavailable', `The bucket of ${subject} is in ${region ?? 'another region'}. ${remedy}.`);
  }
  if (isDenial(status)) {
    return new StorageError(
      'denied',
      `Access to ${subject} was denied (${reply}). Check the address and the credentials.`
    );
  }
  if (status === 408 || status === 429 || status >= 500) {
    return new PassingError(subject, `the server ${status === 429 ? 'is limiting requests' : 'failed'} (${reply})`);
  }
  return new StorageError('unavailable', `Could not read ${subject}: the reply was unexpected (${reply}).`);
}

export function tooLargeError(subject: string): StorageError {
  return new StorageError('too-large', `${subject} is larger than the limit of ${LIMITS.artifactBytes / MIB} MiB.`);
}

export function checkEntryCount(subject: string, count: number): void {
  if (count > LIMITS.folderEntries) {
    const limit = LIMITS.folderEntries.toLocaleString('en-US');
    throw new StorageError('too-large', `${subject} holds more than the limit of ${limit} entries.`);
  }
}

/** Takes the message of a GCS, S3 or Grafana error, and no more: the rest of an S3 error can echo a session token. */
export function describeReply(status: number, body: string): string {
  const match = /<Message>([^<]+)<|"message":\s*"([^"]+)"/.exec(body);
  return match ? `HTTP ${status}: ${oneLine(match[1] ?? match[2])}` : `HTTP ${status}`;
}

function oneLine(text: string): string {
  return text
    .slice(0, 300)
    .replace(/\/\/[^\s/]*@/g, '//')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(/\.$/, '');
}
