/** Real Prometheus and Alertmanager on loopback, with the shipped rules and routing on a faster clock. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { parse, stringify } from 'yaml';
import { PROMETHEUS_RULES_PATH } from '../../dev/rules/alertRules';
import { parseDuration } from '../../src/model/units';
import { startPrometheus } from '../../dev/prometheus/prometheusServer';
import { startProgram } from '../../dev/support/programs';
import { tempDir } from '../../dev/support/tempDir';
import { startTestServer } from '../../dev/support/testServer';

/** How long a minute of the shipped files lasts here. */
export const MINUTE_MS = 600;

export interface Notification {
  status: 'firing' | 'resolved';
  groupLabels: Record<string, string>;
  alerts: Array<{ labels: Record<string, string>; annotations: Record<string, string> }>;
}

export interface Sampled {
  metric: Record<string, string>;
  value: [number, string];
}

function hastened(path: string): string {
  const scaled = (duration: string) => `${(parseDuration(duration)! / 60) * MINUTE_MS}ms`;
  return readFileSync(path, 'utf8').replace(/\b\d+[smhd]\b/g, scaled);
}

export async function startAlertingStack(servePort: number) {
  const notifications: Notification[] = [];
  const receiver = await startTestServer(async (_, request) => {
    notifications.push((await json(request)) as Notification);
    return {};
  });
  const routing = parse(hastened('provisioning/alertmanager/alertmanager.yml'));
  routing.receivers[0].webhook_configs = [{ url: receiver.url, send_resolved: true }];
  const directory = tempDir({ 'alertmanager.yml': stringify(routing), 'rules.yml': hastened(PROMETHEUS_RULES_PATH) });
  const alertmanager = await startProgram({
    command: 'prometheus-alertmanager',
    args: (port) => [
      `--config.file=${join(directory, 'alertmanager.yml')}`,
      `--storage.path=${join(directory, 'alertmanager')}`,
      `--web.listen-address=127.0.0.1:${port}`,
      '--cluster.listen-address=',
    ],
    readyPath: '/-/ready',
  });
  const at = (port: number) => ({ static_configs: [{ targets: [`127.0.0.1:${port}`] }] });
  const prometheus = await startPrometheus(directory, {
    rule_files: ['rules.yml'],
    alerting: { alertmanagers: [at(alertmanager.port)] },
    scrape_configs: [{ job_name: 'perftrends', scrape_interval: `${MINUTE_MS}ms`, ...at(servePort) }],
  });
  return {
    notifications,
    async query(query: string): Promise<Sampled[]> {
      const response = await fetch(`${prometheus.url}/api/v1/query?${new URLSearchParams({ query })}`);
      return (await response.json()).data.result;
    },
    /** Those of one rule that Prometheus has now, whether or not they are sent to anyone. */
    async alerts(name: string): Promise<Notification['alerts']> {
      const { data } = await (await fetch(`${prometheus.url}/api/v1/alerts`)).json();
      return data.alerts.filter(({ labels }: Notification['alerts'][number]) => labels.alertname === name);
    },
    stop: () => Promise.all([prometheus.stop(), alertmanager.stop(), receiver.close()]),
  };
}
