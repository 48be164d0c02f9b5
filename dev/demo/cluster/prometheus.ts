import type { AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { RULES_PATH } from '../../rules/deschedulerRules';
import { backfill, startPrometheus } from '../../prometheus/prometheusServer';
import { tempDir } from '../../support/tempDir';
import { startExporter } from './exporter';

/**
 * A real Prometheus that scrapes the synthetic cluster and runs the shipped rules. Its history holds raw metrics only,
 * as where the rules were just installed. Rejects if `prometheus` or `promtool` is not on the PATH.
 */
export async function startDemoPrometheus(): Promise<{ url: string; close(): Promise<void> }> {
  const directory = tempDir();
  const historyFile = join(directory, 'history.txt');
  const exporter = await startExporter(historyFile, '127.0.0.1', 0);
  try {
    await backfill(directory, historyFile);
    const targets = [`127.0.0.1:${(exporter.address() as AddressInfo).port}`];
    const prometheus = await startPrometheus(directory, {
      rule_files: [resolve(RULES_PATH)],
      scrape_configs: [
        { job_name: 'demo-cluster', scrape_interval: '5s', honor_labels: true, static_configs: [{ targets }] },
      ],
    });
    return { url: prometheus.url, close: () => prometheus.stop().finally(() => exporter.close()) };
  } catch (error) {
    exporter.close();
    throw error;
  }
}
