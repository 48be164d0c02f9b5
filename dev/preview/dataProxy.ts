/** A stand-in for Grafana's data proxy. It follows plugin.json's routes, and sends no credentials. */
import type { Request, Response } from 'express';
import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { pipeline } from 'node:stream';
import { UserError } from '../../src/model/problems';
import type { StoredDataSource } from './bootData';

export interface Route {
  path: string;
  method?: string;
  url: string;
  jwtTokenAuth?: unknown;
}

/** Grafana's default `[dataproxy] timeout`. */
const HEADERS_TIMEOUT_MS = 30_000;

const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];

export function isLoopback(hostname: string): boolean {
  return LOOPBACK.includes(hostname);
}

/** Where a request for `path` (with its query, without a leading slash) goes. */
export function proxyTarget(routes: Route[], source: StoredDataSource, method: string, path: string): URL {
  const route = routes.find((each) => path.startsWith(each.path) && (each.method ?? method) === method);
  if (route?.jwtTokenAuth) {
    throw new UserError('The preview cannot sign in with a service account. That takes a real Grafana.');
  }
  const base = route ? fillTemplate(route.url, source) : source.url;
  if (!/^https?:/i.test(base) || !URL.canParse(base)) {
    throw new UserError(`The data source has no address for ${method} /${path}.`);
  }
  const rest = path.slice(route?.path.length);
  const target = new URL(
    route && /^(\?|$)/.test(rest) ? base + rest : `${base.replace(/\/$/, '')}/${rest.replace(/^\//, '')}`
  );
  const typed = [source.url, String(source.jsonData.endpoint)].filter((address) => URL.canParse(address));
  if (!isLoopback(target.hostname) && !typed.some((address) => new URL(address).origin === target.origin)) {
    throw new UserError(`The preview stays on this machine unless you type ${target.origin} in the settings.`);
  }
  return target;
}

/** Adds the configured path, with a slash before it unless it has one. */
const WITH_PATH = '{{ with .JsonData.path }}{{ if ne (printf "%.1s" .) "/" }}/{{ end }}{{ . }}{{ end }}';

/** The routes use that, and two other forms of Go template: `{{ .JsonData.x }}` and `{{ or .JsonData.x "default" }}`. */
function fillTemplate(template: string, { jsonData }: StoredDataSource): string {
  const path = jsonData.path ? String(jsonData.path).replace(/^\/?/, '/') : '';
  return template
    .replace(WITH_PATH, () => path)
    .replace(/{{ (.*?) }}/g, (action, body: string) => {
      const [, key, fallback = ''] = /^(?:or )?\.JsonData\.(\w+)(?: "(.*)")?$/.exec(body) ?? [];
      if (!key) {
        throw new UserError(`The preview does not know the template ${action}.`);
      }
      return String(jsonData[key] || fallback);
    });
}

export function forward(target: URL, request: Request, response: Response): void {
  const { host: _host, cookie: _cookie, ...headers } = request.headers;
  const send = target.protocol === 'https:' ? httpsRequest : httpRequest;
  const upstream = send(target, { method: request.method, headers }, (reply) => {
    // Grafana keeps 401 for its own sign-in.
    const status = reply.statusCode === 401 ? 400 : (reply.statusCode ?? 502);
    response.writeHead(status, { ...reply.headers, 'content-security-policy': 'sandbox' });
    pipeline(reply, response, () => {});
  });
  // Grafana says no more than the status either.
  const fail = (status: number) => (response.headersSent ? response.destroy() : response.status(status).end());
  const timer = setTimeout(() => fail(504), HEADERS_TIMEOUT_MS);
  upstream.on('response', () => clearTimeout(timer)).on('close', () => clearTimeout(timer));
  upstream.on('error', () => response.writableEnded || fail(502));
  response.on('close', () => upstream.destroy());
  request.pipe(upstream);
}
