import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import { historyLine, seriesName } from '../../descheduler/nodeMetrics';
import { simulateCluster } from './simulation';

const HISTORY_MS = 13 * 3_600_000;
const HISTORY_STEP_MS = 30_000;

/**
 * Writes the synthetic cluster's past to `historyFile` as OpenMetrics, then serves its present. Scrape it with
 * `honor_labels: true`, since it speaks for several exporters.
 */
export async function startExporter(historyFile: string, host: string, port: number): Promise<Server> {
  const now = Date.now();
  const read = simulateCluster(now - HISTORY_MS, now);
  const lines: string[] = [];
  for (let time = now - HISTORY_MS; time <= now; time += HISTORY_STEP_MS) {
    lines.push(...read(time).map((metric) => historyLine(metric, time)));
  }
  await writeFile(historyFile, `${lines.join('')}# EOF\n`);

  const server = createServer((_request, response) => {
    response.setHeader('Content-Type', 'text/plain; version=0.0.4');
    response.end(
      read(Date.now())
        .map((metric) => `${seriesName(metric)} ${metric.value}\n`)
        .join('')
    );
  });
  await once(server.listen(port, host), 'listening');
  return server;
}
