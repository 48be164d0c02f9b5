/** Real Prometheus and Alertmanager on loopback, with the chart's scrape, rules and routing on a faster clock. */
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { stringify } from 'yaml';
import { parseDuration } from '../../src/model/units';
import { startPrometheus } from '../../dev/prometheus/prometheusServer';
import { startProgram } from '../../dev/support/programs';
import { tempDir } from '../../dev/support/tempDir';
import { startTestServer } from '../../dev/support/testServer';
import { alertmanagerConfigOf, render, scrapeConfigOf } from '../deploy/chart';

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

function hastened(config: object) {
  const scaled = (duration: string) => `${(parseDuration(duration)! / 60) * MINUTE_MS}ms`;
  return JSON.parse(JSON.stringify(config).replace(/(?<=["[])\d+[smhd](?=["\]])/g, scaled));
}

/** Takes any mail, and keeps it with its quoted-printable parts decoded. */
async function startMailServer() {
  const mails: string[] = [];
  const server = createServer(async (socket) => {
    let data: string | undefined;
    socket.on('error', () => undefined).write('220 ready\r\n');
    for await (const line of createInterface(socket)) {
      if (data !== undefined && line !== '.') {
        data += `${line}\n`;
        continue;
      }
      const bytes = data
        ?.replaceAll('=\n', '')
        .replace(/=([\dA-F]{2})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
      mails.push(...(bytes ? [Buffer.from(bytes, 'latin1').toString()] : []));
      data = line === 'DATA' ? '' : undefined;
      socket.write(`${{ DATA: 354, QUIT: 221 }[line] ?? 250} ok\r\n`);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { mails, address: `127.0.0.1:${server.address().port}`, close: () => server.close() };
}

/** `values` are the chart's, but for its receiver: a webhook, Slack and mail, all on loopback. */
export async function startAlertingStack(values: object, servePort: number) {
  const notifications: Notification[] = [];
  const slack: Array<Record<string, string>> = [];
  const receiver = await startTestServer(async ({ pathname }, request) => {
    const body = await json(request);
    void (pathname === '/slack' ? slack.push(...body.attachments) : notifications.push(body));
    return { body: 'ok' };
  });
  const mail = await startMailServer();
  const chart = render({
    ...values,
    receiver: {
      webhookConfigs: [{ url: receiver.url }],
      slackConfigs: [{ apiURL: { name: 'secret', key: 'slack' } }],
      emailConfigs: [{ to: 'team@example.com', from: 'perf@example.com', smarthost: mail.address, requireTLS: false }],
    },
  });
  const directory = tempDir({
    'alertmanager.yml': stringify(hastened(alertmanagerConfigOf(chart, { slack: `${receiver.url}/slack` }))),
    'rules.yml': stringify(hastened(chart.find('PrometheusRule').spec)),
  });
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
  const prometheus = await startPrometheus(directory, {
    rule_files: ['rules.yml'],
    alerting: { alertmanagers: [{ static_configs: [{ targets: [`127.0.0.1:${alertmanager.port}`] }] }] },
    scrape_configs: [hastened(scrapeConfigOf(chart, `127.0.0.1:${servePort}`))],
  });
  return {
    chart,
    notifications,
    slack,
    mails: mail.mails,
    async query(query: string): Promise<Sampled[]> {
      const response = await fetch(`${prometheus.url}/api/v1/query?${new URLSearchParams({ query })}`);
      return (await response.json()).data.result;
    },
    /** Those of one rule that Prometheus has now, whether or not they are sent to anyone. */
    async alerts(name: string): Promise<Notification['alerts']> {
      const { data } = await (await fetch(`${prometheus.url}/api/v1/alerts`)).json();
      return data.alerts.filter(({ labels }: Notification['alerts'][number]) => labels.alertname === name);
    },
    stop: () => Promise.all([prometheus.stop(), alertmanager.stop(), receiver.close(), mail.close()]),
  };
}
