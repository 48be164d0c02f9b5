/** `perftrends serve`: a monitor keeps the index fresh and judges it; an HTTP server hands out both. */
import { once, setMaxListeners } from 'node:events';
import { createServer, type Server } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { messageOf, UserError } from '../model/problems';
import { ServerState } from './serverState';
import { createApp } from './createApp';
import { monitor, type MonitorOptions } from './monitor';

/** Longer than proxies and Prometheus keep a connection idle, so that they never reuse one as it closes. */
const KEEP_ALIVE_MS = 125_000;
/** How long answers that are under way get to finish, by which a stop is delayed. */
const DRAIN_MS = 1_000;

export interface ListenAddress {
  host: string;
  port: number;
}

export interface Serving {
  url: string;
  /** Resolves once the refresh has stopped and the connections have closed. */
  stop(): Promise<void>;
}

export async function serve(listen: ListenAddress, options: MonitorOptions): Promise<Serving> {
  const { alerts } = options.config;
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  const url = await listenOn(server, listen);
  const state = new ServerState({
    ...alerts,
    serveUrl: alerts.publicUrl ?? url,
    intervalSeconds: options.intervalSeconds,
  });
  server.on('request', createApp(options, state));

  const stopping = new AbortController();
  // Every download under way listens.
  setMaxListeners(0, stopping.signal);
  const monitoring = monitor(options, state, stopping.signal);
  return {
    url,
    async stop() {
      stopping.abort();
      const drain = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await Promise.all([once(server.close(), 'close'), monitoring]);
      clearTimeout(drain);
    },
  };
}

async function listenOn(server: Server, { host, port }: ListenAddress): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new UserError(
      `Cannot listen on port ${port} of ${host} (${messageOf(error)}). Choose another with --listen.`
    );
  }
  // Not the machine's name: in a pod that changes at each restart, and alerts carry this address as a label.
  const name = host === '0.0.0.0' || host === '::' ? 'localhost' : isIPv6(host) ? `[${host}]` : host;
  return `http://${name}:${(server.address() as AddressInfo).port}`;
}
