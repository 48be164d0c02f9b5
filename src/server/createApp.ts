import compression from 'compression';
import express, { type ErrorRequestHandler, type Express, type RequestHandler, type Response } from 'express';
import { STATUS_CODES } from 'node:http';
import pLimit from 'p-limit';
import { Registry } from 'prom-client';
import { LINKS } from '../alerting/rules';
import { describeVerdict, destinationOf, lastRegression } from '../alerting/seriesLinks';
import { messageOf } from '../model/problems';
import type { ServerState } from './serverState';
import { indexFiles } from './indexFiles';
import { indexEngine, type Log, type MonitorOptions } from './monitor';

const NOT_READY = 'The index has not been evaluated yet.';

export function createApp(options: MonitorOptions, state: ServerState): Express {
  return express()
    .disable('x-powered-by')
    .set('etag', 'strong')
    .use(onlyReads)
    .use(
      compression({ filter: (request, response) => !request.headers.range && compression.filter(request, response) })
    )
    .get('/healthz', (_, response) => say(response, 200, 'ok'))
    .get('/readyz', (_, response) => (state.verdicts ? say(response, 200, 'ok') : say(response, 503, NOT_READY)))
    .get('/metrics', metrics(state))
    .get('/series/:id/:link', seriesLinks(options, state))
    .use(indexFiles(options.index))
    .use((_, response) => say(response, 404, 'The index has no such file.'))
    .use(failure(options.log));
}

function say(response: Response, status: number, text: string): void {
  response.status(status).set('Cache-Control', 'no-store').type('text').send(`${text}\n`);
}

const onlyReads: RequestHandler = (request, response, next) => {
  response.set({ 'X-Content-Type-Options': 'nosniff', 'Cache-Control': 'no-store' });
  if (request.method === 'GET' || request.method === 'HEAD') {
    next();
  } else {
    say(response.set('Allow', 'GET, HEAD'), 405, 'The index can only be read.');
  }
};

function metrics(state: ServerState): RequestHandler {
  return async (_, response) => {
    const parts = await state.metrics();
    if (parts) {
      response.setHeader('Content-Type', Registry.PROMETHEUS_CONTENT_TYPE);
      parts.forEach((part) => response.write(part));
      response.end();
    } else {
      say(response, 503, NOT_READY);
    }
  };
}

function seriesLinks(options: MonitorOptions, state: ServerState): RequestHandler<{ id: string; link: string }> {
  const { alerts } = options.config;
  // A chat's link previews follow every link of a message at once, and a resolved alert's links read the index.
  const inTurn = pLimit(1);
  return async ({ params }, response) => {
    const link = LINKS.find((known) => known === params.link);
    const verdict = state.series(params.id);
    if (!state.verdicts) {
      return say(response, 503, NOT_READY);
    }
    if (!link || !verdict) {
      return say(response, 404, 'No watched series has this link. Its names, or the watches, may have changed.');
    }
    const change = verdict.regression ?? (await inTurn(() => lastRegression(indexEngine(options), verdict)));
    const destination = destinationOf(link, verdict, change, alerts);
    return 'url' in destination
      ? response.redirect(destination.url)
      : say(response, 200, `${describeVerdict(verdict, change)}\n\n${destination.why}`);
  };
}

/** Express' own handler would show paths and a stack. */
function failure(log: Log): ErrorRequestHandler {
  return (error: { status?: number }, request, response, _next) => {
    const { status = 500 } = error;
    if (status >= 500) {
      log(`${request.path} failed: ${messageOf(error)}`);
    }
    if (response.headersSent) {
      response.destroy();
    } else {
      say(response, status, STATUS_CODES[status] ?? 'Failed');
    }
  };
}
