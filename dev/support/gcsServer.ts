/** Serves a directory as a GCS bucket: listing by the JSON API, and downloads by the JSON and XML APIs. */
import { readFile } from 'node:fs/promises';
import { IncomingMessage } from 'node:http';
import { gzipSync } from 'node:zlib';
import { childrenOf, findFile, ServedFile } from './servedFiles';
import { Answer, jsonAnswer, startTestServer, TestServer } from './testServer';

export interface GcsServerOptions {
  root: string;
  bucket: string;
  /** Objects plus prefixes on a page, at most. */
  pageSize?: number;
  /** Sends an empty page, with a token, before each page that holds something. */
  emptyPages?: boolean;
  /** Objects whose names match are stored with `Content-Encoding: gzip`. */
  gzip?: RegExp;
  /** Makes the bucket private: tells whether a bearer token may read it. */
  authorize?: (token: string) => boolean;
}

const MAX_PAGE_SIZE = 1000;
const JSON_API = /^(?:\/download)?\/storage\/v1\/b\/([^/]+)\/o(?:\/([^/]+))?$/;
const XML_API = /^\/([^/]+)\/(.+)$/;

export function startGcsServer(options: GcsServerOptions): Promise<TestServer> {
  return startTestServer((url, request, fault) => {
    const json = JSON_API.exec(url.pathname);
    const [, bucket, name] = json ?? XML_API.exec(url.pathname) ?? [];
    const fail = json ? jsonError : xmlError;
    if (bucket !== options.bucket) {
      return fail(404, 'The specified bucket does not exist.');
    }
    const token = request.headers.authorization?.replace(/^Bearer /, '');
    if (options.authorize && !(token && options.authorize(token))) {
      return token
        ? fail(403, 'The caller does not have access.')
        : fail(json ? 401 : 403, 'Anonymous caller does not have access.');
    }
    if (name === undefined) {
      return list(options, url.searchParams, fault === 'repeat-token');
    }
    const file = findFile(options.root, decodeURIComponent(name));
    if (!file?.stats.isFile()) {
      return fail(404, 'The specified key does not exist.');
    }
    return json && url.searchParams.get('alt') !== 'media'
      ? describe(options, file).then(jsonAnswer)
      : download(options, file, request);
  });
}

async function list(options: GcsServerOptions, query: URLSearchParams, repeatToken: boolean): Promise<Answer> {
  const kind = 'storage#objects';
  const token = query.get('pageToken');
  const { after, rested } = token ? JSON.parse(Buffer.from(token, 'base64').toString()) : { after: '', rested: false };
  const tokenFor = (position: object) => Buffer.from(JSON.stringify(position)).toString('base64');
  if (repeatToken || (options.emptyPages && !rested)) {
    return jsonAnswer(select({ kind, nextPageToken: tokenFor({ after, rested: true }) }, query));
  }
  const size = Math.min(
    Number(query.get('maxResults') ?? MAX_PAGE_SIZE),
    options.pageSize ?? MAX_PAGE_SIZE,
    MAX_PAGE_SIZE
  );
  const rest = entriesUnder(options.root, query.get('prefix') ?? '', query.get('delimiter') !== '/')
    .filter(({ name }) => name > after)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const page = rest.slice(0, size);
  const prefixes = page.filter(({ stats }) => stats.isDirectory()).map(({ name }) => name);
  const items = await Promise.all(page.filter(({ stats }) => stats.isFile()).map((file) => describe(options, file)));
  const reply = {
    kind,
    ...(rest.length > size && { nextPageToken: tokenFor({ after: page[size - 1].name }) }),
    ...(prefixes.length > 0 && { prefixes }),
    ...(items.length > 0 && { items }),
  };
  return jsonAnswer(select(reply, query));
}

/** Applies the top level of a `fields` mask, so that a client which leaves out the token loses it. */
function select(reply: object, query: URLSearchParams): object {
  const mask = query.get('fields')?.split(/\W+/);
  return Object.fromEntries(Object.entries(reply).filter(([field]) => mask?.includes(field) ?? true));
}

function entriesUnder(root: string, prefix: string, recursive: boolean): ServedFile[] {
  const folder = prefix.slice(0, prefix.lastIndexOf('/') + 1);
  return childrenOf(root, folder)
    .map((child) => ({ ...child, name: folder + child.name + (child.stats.isDirectory() ? '/' : '') }))
    .filter(({ name }) => name.startsWith(prefix))
    .flatMap((child) => (recursive && child.stats.isDirectory() ? entriesUnder(root, child.name, true) : child));
}

async function describe({ bucket, gzip }: GcsServerOptions, { name, path, stats }: ServedFile): Promise<object> {
  const stored = gzip?.test(name)
    ? { size: String(gzipSync(await readFile(path)).length), contentEncoding: 'gzip' }
    : { size: String(stats.size) };
  return { kind: 'storage#object', bucket, name, updated: stats.mtime.toISOString(), ...stored };
}

async function download({ gzip }: GcsServerOptions, file: ServedFile, request: IncomingMessage): Promise<Answer> {
  const body = await readFile(file.path);
  const isGzip = gzip?.test(file.name);
  const headers = {
    'content-type': 'application/octet-stream',
    'x-goog-stored-content-encoding': isGzip ? 'gzip' : 'identity',
  };
  if (!isGzip) {
    return { headers, body };
  }
  return request.headers['accept-encoding']?.includes('gzip')
    ? { headers: { ...headers, 'content-encoding': 'gzip' }, body: gzipSync(body) }
    : { headers: { ...headers, 'transfer-encoding': 'chunked' }, body };
}

function jsonError(code: number, message: string): Answer {
  return jsonAnswer({ error: { code, message, errors: [{ message, domain: 'global' }] } }, code);
}

function xmlError(status: number, message: string): Answer {
  const body = `<?xml version='1.0' encoding='UTF-8'?><Error><Message>${message}</Message></Error>`;
  return { status, headers: { 'content-type': 'application/xml; charset=UTF-8' }, body };
}
