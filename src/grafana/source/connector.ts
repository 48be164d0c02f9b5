import { createEngine, type Engine } from '../../series/engine';
import { readOptions, type Options } from '../options';
import type { Instance } from './openSource';

interface Connection {
  engine: Engine;
  options: Options;
}

export type Connect = () => Promise<Connection>;

/** Connects on first use and keeps the connection, with its caches. A failed attempt is not kept. */
export function connector(instance: Instance & { jsonData: object }): Connect {
  let connecting: Promise<Connection> | undefined;
  return () =>
    (connecting ??= connect(instance).catch((error) => {
      connecting = undefined;
      throw error;
    }));
}

async function connect(instance: Instance & { jsonData: object }): Promise<Connection> {
  const options = readOptions(instance.jsonData);
  // Grafana loads a plugin to list its editors too, which needs no readers.
  const { openSource } = await import(/* webpackChunkName: "sources" */ './openSource');
  return { engine: createEngine(await openSource(instance, options), options), options };
}
