import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import { historyLine, seriesName } from '../../prometheus/nodeMetrics';
import { simulateCluster } from './simulation';

const HISTORY_MS = 13 * 3_600_000;
const STEP_MS = 15_000;

/** Past and present share one grid of samples, because `rate` misreads a window in which their spacing changes. */
const nextSampleTime = () => Math.ceil(Date.now() / STEP_MS) * STEP_MS;

/**
 * Writes the synthetic cluster's past to `historyFile` as OpenMetrics, then serves its present. Scrape it at least
 * every 15 seconds, and with `honor_labels: true`, since it speaks for several exporters.
 */
export async function startExporter(historyFile: string, host: string, port: number): Promise<Server> {
  const demoStart = nextSampleTime();
  const read = simulateCluster(demoStart - HISTORY_MS, demoStart);
  const lines: string[] = [];
  for (let time = demoStart - HISTORY_MS; time <= demoStart; time += STEP_MS) {
    lines.push(...read(time).map((metric) => historyLine(metric, time)));
  }
  await writeFile(historyFile, `${lines.join('')}# EOF\n`);

  let latest = { time: demoStart, text: '' };
  const server = createServer((_request, response) => {
    const time = nextSampleTime();
    if (time > latest.time) {
      latest = {
        time,
        text: read(time)
          .map((metric) => `${seriesName(metric)} ${metric.value} ${time}\n`)
          .join(''),
      };
    }
    response.setHeader('Content-Type', 'text/plain; version=0.0.4');
    response.end(latest.text);
  });
  await once(server.listen(port, host), 'listening');
  return server;
}
