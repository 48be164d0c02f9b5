/** `perftrends serve`: a monitor keeps the index fresh and judges it; an HTTP server hands out both. */
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { claimFolder } from '../indexer/claimFolder';
import { messageOf, UserError } from '../model/problems';
import { openRepository } from '../node/gitRepository';
import { ServerState } from './serverState';
import { createApp } from './createApp';
import { Monitor, type Log } from './monitor';
import { readSetup, type ServeOptions } from './setup';
import { startWorkers } from './workers';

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
  /** Reloads the config and refreshes, without waiting for the interval. */
  wake(): void;
  /** Resolves once the refresh has stopped and the connections have closed. */
  stop(): Promise<void>;
}

export async function serve(listen: ListenAddress, options: ServeOptions, log: Log): Promise<Serving> {
  const setup = await readSetup(options);
  await (options.source !== undefined && claimFolder(options.index, options.source));
  await (options.repo && openRepository(options.repo));
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  const url = await listenOn(server, listen);
  const state = new ServerState(setup, url);
  const workers = startWorkers();
  server.on('request', createApp(state, workers, log));

  const monitor = new Monitor(options, state, workers, log);
  void monitor.run();
  return {
    url,
    wake: monitor.wake,
    async stop() {
      monitor.stop();
      const drain = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await once(server.close(), 'close');
      clearTimeout(drain);
      await workers.stop();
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
