// npm start [-- SOURCE] [--config FILE] [--port N]
import { Command, InvalidArgumentError } from 'commander';
import { resolve } from 'node:path';
import { messageOf } from '../../src/model/problems';
import { settingsSchema } from '../../src/model/settings';
import { readConfig } from '../../src/node/readConfig';
import { startDemoPrometheus } from '../demo/cluster/prometheus';
import { serveDemo } from './serveDemo';
import { serveDirectory } from './serveDirectory';
import { startPreview } from './startPreview';

const MOST_JOB_LINKS = 10;
const running: Array<{ close(): Promise<void> }> = [];

async function previewDemo(port?: number): Promise<void> {
  const demo = await serveDemo();
  const prometheus = await startDemoPrometheus().catch((error) => {
    console.log(
      'The Descheduler dashboard will be empty: it needs `prometheus` and `promtool` on the PATH ' +
        `(apt install prometheus, or brew install prometheus). ${messageOf(error).replaceAll('\n', ' ')}`
    );
  });
  running.push(...(prometheus ? [prometheus] : []));
  const preview = await startPreview({ ...demo.fromIndex, prometheusUrl: prometheus?.url, port });
  console.log(`Perf Trends preview, with synthetic demo results: ${preview.url}`);
}

async function previewDirectory(root: string, config?: string, port?: number): Promise<void> {
  const settings = settingsSchema.parse(await readConfig({ config }));
  const { options, rangeOfJob } = await serveDirectory(root, settings);
  const preview = await startPreview({ ...options, port });
  console.log(`Perf Trends preview of ${options.caption}: ${preview.url}`);
  for (const [job, range] of [...rangeOfJob].slice(0, MOST_JOB_LINKS)) {
    console.log(`  ${job}: ${preview.url}/d/perftrends-trends?${new URLSearchParams({ 'var-job': job, ...range })}`);
  }
}

/** npm runs scripts in the package's folder, and says in INIT_CWD where the user was. */
function fromCaller(path: string): string {
  return resolve(process.env.INIT_CWD ?? '.', path);
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) {
    throw new InvalidArgumentError('A port is a number up to 65535.');
  }
  return Number(text);
}

async function stop(status: number): Promise<void> {
  await Promise.all(running.map((each) => each.close()));
  process.exit(status);
}

process.once('SIGINT', () => stop(0)).once('SIGTERM', () => stop(0));

await new Command('npm start --')
  .description('Serves a preview of the plugin on loopback.')
  .argument(
    '[source]',
    'a folder of results, an index, or a file such as data.js or its address (default: synthetic demo results)'
  )
  .option('--config <file>', 'YAML settings for the source, such as its readers', fromCaller)
  .option('--port <number>', 'the port to listen on (default: any free one)', parsePort)
  .action((source: string | undefined, { config, port }) =>
    source ? previewDirectory(source.includes('://') ? source : fromCaller(source), config, port) : previewDemo(port)
  )
  .parseAsync()
  .catch((error) => {
    console.error(error.code === 'EADDRINUSE' ? `Port ${error.port} is taken. Choose another.` : messageOf(error));
    return stop(1);
  });
