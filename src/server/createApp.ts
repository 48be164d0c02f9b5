import compression from 'compression';
import express, { type ErrorRequestHandler, type Express, type Request, type RequestHandler } from 'express';
import { STATUS_CODES } from 'node:http';
import { Registry } from 'prom-client';
import { messageOf } from '../model/problems';
import { indexFiles } from './indexFiles';
import type { Log } from './monitor';
import { send, type Page } from './page';
import type { ServerState } from './serverState';
import type { Workers } from './workers';

const NOT_READY: Page = { status: 503, text: 'The index has not been evaluated yet.' };

const PERF_DASH_ROUTES = ['/jobnames', '/metriccategorynames', '/metricnames', '/buildsdata'];

/** A browser does not send what follows `#`, which is where perf-dash's links name their chart. */
const FRONT_PAGE = `<!doctype html>
<title>Perf Trends</title>
<script>
  const [, chart] = /^#[^?]*\\?(.*jobname=.*)/.exec(location.hash) ?? [];
  if (chart) location.replace('chart?' + chart);
</script>
<p>This is a Perf Trends index. Give its address to the Grafana data source, or to the command line.</p>
<p><a href="report">Incidents</a>, <a href="perftrends-index.json">jobs</a>, <a href="metrics">metrics</a></p>
`;

/** Whatever reads more than one file of the index is left to a worker, so that probes and scrapes never wait. */
export function createApp(state: ServerState, workers: Workers, log: Log): Express {
  const page =
    (
      answer: (request: Request<Record<string, string>>, signal: AbortSignal) => Page | Promise<Page>
    ): RequestHandler<Record<string, string>> =>
    async (request, response) => {
      const client = new AbortController();
      response.once('close', () => response.writableEnded || client.abort());
      send(response, await answer(request, client.signal));
    };
  const whenReady: typeof page = (answer) =>
    page((request, signal) => (state.isReady ? answer(request, signal) : NOT_READY));
  const asked = ({ url }: Request) => ({ setup: state.setup, search: url.replace(/^[^?]*\??/, '') });

  return express()
    .disable('x-powered-by')
    .set('etag', 'strong')
    .use(onlyReads)
    .use(
      compression({ filter: (request, response) => !request.headers.range && compression.filter(request, response) })
    )
    .get(
      '/healthz',
      page(() => ({ text: 'ok' }))
    )
    .get(
      '/readyz',
      whenReady(() => ({ text: 'ok' }))
    )
    .get('/metrics', metrics(state))
    .get(
      '/series/:id/:link',
      whenReady((request) => {
        const { id, link } = request.params;
        return workers.evaluator('followSeriesLink', { setup: state.setup, id, link, isBrowser: isBrowser(request) });
      })
    )
    .get(
      PERF_DASH_ROUTES,
      whenReady((request, signal) => {
        const route = request.path.toLowerCase().replaceAll('/', '');
        return workers.reader('answerAsPerfDash', { ...asked(request), route }, signal);
      })
    )
    .get(
      '/chart',
      whenReady((request, signal) => workers.reader('followPerfDashLink', asked(request), signal))
    )
    .get(
      '/report{/:id}',
      whenReady((request, signal) =>
        request.path.endsWith('/')
          ? { url: `../${request.path.split('/').at(-2)}` }
          : workers.reader(
              'showReport',
              { ...asked(request), id: request.params.id, isSourceUp: state.isSourceUp },
              signal
            )
      )
    )
    .get(['/', '/index.html'], frontPage)
    .use(indexFiles(state.setup.index))
    .use(page(() => ({ status: 404, text: 'The index has no such file.' })))
    .use(failure(log));
}

const onlyReads: RequestHandler = (request, response, next) => {
  response.set({ 'X-Content-Type-Options': 'nosniff', 'Cache-Control': 'no-store' });
  if (request.method === 'GET' || request.method === 'HEAD') {
    next();
  } else {
    send(response.set('Allow', 'GET, HEAD'), { status: 405, text: 'The index can only be read.' });
  }
};

const isBrowser = (request: Request) => request.accepts('json', 'html') === 'html';

/** Programs get the root manifest at this address. */
const frontPage: RequestHandler = (request, response, next) => {
  response.vary('Accept');
  return isBrowser(request) ? send(response, { type: 'html', text: FRONT_PAGE }) : next();
};

function metrics(state: ServerState): RequestHandler {
  return async (_, response) => {
    const parts = await state.metrics();
    if (parts) {
      response.setHeader('Content-Type', Registry.PROMETHEUS_CONTENT_TYPE);
      parts.forEach((part) => response.write(part));
      response.end();
    } else {
      send(response, NOT_READY);
    }
  };
}

/** Express' own handler would show paths and a stack. */
function failure(log: Log): ErrorRequestHandler {
  return (error: { status?: number }, request, response, _next) => {
    const { status = 500 } = error;
    if (status >= 500 && !response.destroyed) {
      log(`${request.path} failed: ${messageOf(error)}`);
    }
    if (response.headersSent) {
      response.destroy();
    } else {
      send(response, { status, text: STATUS_CODES[status] ?? 'Failed' });
    }
  };
}
