/** The preview's server. It is not Grafana: it stands in for the few parts of one that the plugin needs. */
import express, { type ErrorRequestHandler, type Express } from 'express';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { messageOf } from '../../src/model/problems';
import { PLUGIN_PATH, PLUGIN_UID, PROMETHEUS_UID, type BootData, type StoredDataSource } from './bootData';
import { bundleHost } from './bundleHost';
import { forward, isLoopback, proxyTarget, type Route } from './dataProxy';
import { pageAssets, pageHtml } from './page';
import { queryPrometheus } from './prometheusBackend';

export interface PreviewOptions extends Partial<Pick<BootData, 'range' | 'chartRange' | 'caption'>> {
  /** The data source's address, for sources that are read over HTTP. */
  url?: string;
  jsonData: StoredDataSource['jsonData'];
  prometheusUrl?: string;
  /** Any free one by default. */
  port?: number;
}

export interface Preview {
  url: string;
  close(): Promise<void>;
}

/** Serves the plugin as built in `dist/`, on loopback. */
export async function startPreview(options: PreviewOptions): Promise<Preview> {
  const server = (await previewApp(options)).listen(options.port ?? 0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

async function previewApp({
  url = '',
  jsonData,
  prometheusUrl,
  range,
  chartRange,
  caption = '',
}: PreviewOptions): Promise<Express> {
  const plugin: BootData['plugin'] & { routes: Route[] } = JSON.parse(await readFile('dist/plugin.json', 'utf8'));
  const source: StoredDataSource = { uid: PLUGIN_UID, name: plugin.name, type: plugin.id, url, jsonData };
  const dataSources = [source];

  const app = express();
  // A page elsewhere could otherwise reach this server by pointing its own name at loopback.
  app.use((request, response, next) => (isLoopback(request.hostname) ? next() : response.sendStatus(403)));
  app.use(pageAssets(await bundleHost()));
  app.use(PLUGIN_PATH, express.static('dist'));
  app.use(`/api/datasources/proxy/uid/${PLUGIN_UID}`, (request, response) =>
    forward(proxyTarget(plugin.routes, source, request.method, request.url.slice(1)), request, response)
  );
  app.put(`/api/datasources/uid/${PLUGIN_UID}`, express.json(), ({ body }, response) =>
    response.json(Object.assign(source, { url: body.url, jsonData: body.jsonData }))
  );
  if (prometheusUrl) {
    source.jsonData = { prometheusUid: PROMETHEUS_UID, ...jsonData };
    dataSources.push({ uid: PROMETHEUS_UID, name: 'Prometheus', type: 'prometheus', url: prometheusUrl, jsonData: {} });
    app.post('/api/ds/query', express.json(), async ({ body }, response) =>
      response.json(await queryPrometheus(prometheusUrl, body))
    );
  }
  app.get('/', (_, response) => response.redirect('/d/perftrends-overview'));
  app.get(['/d/*uid', '/settings'], (_, response) =>
    response.send(pageHtml({ plugin, dataSources, range, chartRange, caption }))
  );
  return app.use(asMessage);
}

const asMessage: ErrorRequestHandler = (error, _request, response, _next) =>
  response.status(400).json({ message: messageOf(error) });
