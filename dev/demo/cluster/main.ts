// The synthetic cluster alone: node scripts/run.mjs dev/demo/cluster/main.ts HISTORY_FILE HOST:PORT
// Once it answers, the history is complete: promtool tsdb create-blocks-from openmetrics HISTORY_FILE DATA_DIR
import { startExporter } from './exporter';

const [historyFile, address = ''] = process.argv.slice(2);
const [, host, port] = /^(.+):(\d+)$/.exec(address) ?? [];
if (!port) {
  console.error('Give a file for the history and an address to listen on, such as: history.txt 127.0.0.1:9100');
  process.exit(2);
}
await startExporter(historyFile, host, Number(port));
process.on('SIGTERM', () => process.exit(0));
console.log(`Wrote ${historyFile}. The synthetic cluster's metrics are at http://${address}/metrics`);
