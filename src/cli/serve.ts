import { Option, type Command } from 'commander';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { printable } from '../model/printable';
import { parseDuration } from '../model/units';
import type { ListenAddress } from '../server/serve';
import { withIndexing, type IndexingOptions } from './indexCommand';
import { parsedBy } from './options';

const LONGEST_INTERVAL_SECONDS = 7 * 86_400;
/** A thread in the middle of a large file does not notice the stop. The index is sound wherever its writer ends. */
const STOP_WITHIN_MS = 3_000;

interface ServeFlags extends IndexingOptions {
  index: string;
  listen: ListenAddress;
  interval: number;
}

const address = parsedBy((text): ListenAddress => {
  const [, ipv6, name, port] = /^(?:\[([\da-f:.]+)\]:|([\w.-]*):)?(\d{1,5})$/i.exec(text.trim()) ?? [];
  if (!(Number(port) <= 65_535)) {
    throw new Error('Give a port, or an address and a port, such as 8080, 0.0.0.0:8080 or [::1]:8080.');
  }
  return { host: ipv6 || name || '127.0.0.1', port: Number(port) };
});

const seconds = parsedBy((text) => {
  const given = parseDuration(/^[\d.]+$/.test(text) ? `${text}s` : text);
  if (!given || given > LONGEST_INTERVAL_SECONDS) {
    throw new Error('Give a duration of up to 7d, such as 30s, 10m or 1h30m, or a number of seconds.');
  }
  return given;
});

function withDefault<T>(option: Option, parse: (text: string) => T, text: string): Option {
  return option.argParser(parse).default(parse(text), text);
}

export function addServe(program: Command): void {
  const listen = new Option('--listen <address>', 'HOST:PORT, or a port on loopback; port 0 picks a free one');
  const interval = new Option('--interval <duration>', 'the pause between refreshes');
  withIndexing(program.command('serve <source>'))
    .description('keep an index fresh, serve it, and expose alert verdicts on /metrics')
    .requiredOption('--index <dir>', 'the directory that holds the index')
    .addOption(withDefault(listen, address, '127.0.0.1:8080'))
    .addOption(withDefault(interval, seconds, '10m'))
    .action(run);
}

async function run(source: string, options: ServeFlags): Promise<void> {
  // Not `once`: the indexer's libraries end the process on a signal that they alone listen for.
  const stopped = new Promise((done) => process.on('SIGTERM', done).on('SIGINT', done));
  const { serve } = await import('../server/serve');
  const { listen, job: jobs, interval: intervalSeconds, ...rest } = options;
  const serving = await serve(
    listen,
    { ...rest, jobs, intervalSeconds, source: resolve(source) === resolve(options.index) ? undefined : source },
    (message) => console.error(`${new Date().toISOString()} ${printable(message)}`)
  );
  process.on('SIGHUP', serving.wake);
  console.log(`Serving on ${serving.url}`);
  await stopped;
  await Promise.race([serving.stop(), sleep(STOP_WITHIN_MS)]);
  process.exit(0);
}
