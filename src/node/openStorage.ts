import { stat } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { UserError } from '../model/problems';
import { percentDecode } from '../storage/entries';
import { gcsStorage } from '../storage/gcsStorage';
import { withPace } from '../storage/http';
import { s3Storage } from '../storage/s3Storage';
import { joinPath, segmentsOf, Storage, StorageError, Transport, urlOf } from '../storage/storage';
import { webStorage } from '../storage/webStorage';
import { gcsTransport } from './credentials';
import { AMAZON_S3, s3Transport } from './credentialsForS3';
import { directoryStorage } from './directoryStorage';

export interface StorageOptions {
  /** Another server for a bucket source. */
  endpoint?: string;
}

const GOOGLE_STORAGE = 'https://storage.googleapis.com';

/** Node has no browser's limit on connections, and sees a body's progress, so it can tell a stall sooner. */
const PACE = { concurrency: 16, stallMs: 15_000 };

const OPENERS = new Map<string, (source: string, options: StorageOptions) => Storage | Promise<Storage>>([
  ['gs', openGcs],
  ['s3', openS3],
  ['http', openWeb],
  ['https', openWeb],
  ['file', (source) => openDirectory(pathOfFileUrl(source))],
]);

/** `source` is a directory, `file://…`, `gs://bucket/path`, `s3://bucket/path` or `http(s)://…`. */
export async function openStorage(source: string, options: StorageOptions = {}): Promise<Storage> {
  const scheme = /^([a-z][a-z\d+.-]*):\/\//i.exec(source)?.[1].toLowerCase();
  const open = scheme === undefined ? openDirectory : OPENERS.get(scheme);
  if (!open) {
    const known = [...OPENERS.keys()].map((name) => `${name}://`).join(', ');
    throw new UserError(`A source cannot start with ${scheme}://. Give a directory, or one of ${known}.`);
  }
  return open(source, options);
}

/** Moves `user:password` out of a web address and into basic authentication. `url` has no secret and no final slash. */
export function webTransport(source: string): { url: string; transport: Transport } {
  const { url, username, password } = parseWebAddress(source, 'source');
  const login = Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`).toString('base64');
  const headers = username || password ? { authorization: `Basic ${login}` } : undefined;
  return { url, transport: withPace((target, { signal }) => fetch(target, { signal, headers }), PACE) };
}

function openWeb(source: string): Storage {
  const { url, transport } = webTransport(source);
  return webStorage({ url, address: url }, transport);
}

function openGcs(source: string, options: StorageOptions): Storage {
  const { bucket, path, address } = parseBucketAddress(source);
  const given = options.endpoint || process.env.STORAGE_EMULATOR_HOST;
  // Google's clients disagree on whether an endpoint includes the API's path.
  const endpoint = given ? parseEndpoint(given).replace(/\/storage\/v1$/, '') : GOOGLE_STORAGE;
  const transport = gcsTransport(address, { customEndpoint: endpoint !== GOOGLE_STORAGE });
  const urls = { listUrl: `${endpoint}/storage/v1/b/${bucket}/o`, readUrl: urlOf(`${endpoint}/${bucket}`, path) };
  return gcsStorage({ ...urls, path, address }, withPace(transport, PACE));
}

function openS3(source: string, options: StorageOptions): Storage {
  const { bucket, path, address } = parseBucketAddress(source);
  const given = options.endpoint || process.env.AWS_ENDPOINT_URL_S3 || process.env.AWS_ENDPOINT_URL;
  const endpoint = given ? parseEndpoint(given) : AMAZON_S3;
  const transport = s3Transport(address, { customEndpoint: endpoint !== AMAZON_S3 });
  const listUrl = `${endpoint}/${bucket}`;
  return s3Storage({ listUrl, readUrl: urlOf(listUrl, path), path, address }, withPace(transport, PACE));
}

async function openDirectory(path: string): Promise<Storage> {
  const stats = await stat(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw code === 'EACCES'
      ? new StorageError('denied', `Access to the directory ${path} was denied. Check its permissions.`)
      : new StorageError('missing', `The directory ${path} does not exist.`);
  });
  if (!stats.isDirectory()) {
    throw new StorageError('missing', `${path} is a file. Give the directory that holds the results.`);
  }
  return directoryStorage(path);
}

function pathOfFileUrl(source: string): string {
  try {
    return fileURLToPath(source);
  } catch {
    throw new UserError('A file address needs three slashes and a whole path, as in file:///data/logs.');
  }
}

function parseBucketAddress(source: string): { bucket: string; path: string; address: string } {
  const scheme = source.slice(0, source.indexOf(':')).toLowerCase();
  const [bucket, ...folders] = source.slice(`${scheme}://`.length).split('/');
  if (!/^[a-z\d][\w.-]*$/i.test(bucket)) {
    throw new UserError(`The source does not name a valid bucket. Write it as ${scheme}://bucket/path.`);
  }
  const path = segmentsOf(folders.join('/')).join('/');
  return { bucket, path, address: `${scheme}://${joinPath(bucket, path)}` };
}

/** Emulators are commonly given as a bare `host:port`. */
function parseEndpoint(endpoint: string): string {
  return parseWebAddress(endpoint.includes('://') ? endpoint : `http://${endpoint}`, 'endpoint').url;
}

function parseWebAddress(text: string, role: string): { url: string; username: string; password: string } {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    // The text is not repeated, since it may hold a password.
    throw new UserError(`The ${role} is not a valid http(s) address. In a password, write / ? # as %2F %3F %23.`);
  }
  const { origin, pathname, username, password } = new URL(text);
  return { url: origin + pathname.replace(/\/$/, ''), username, password };
}
