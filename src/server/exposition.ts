import { groups } from 'd3-array';
import { Gauge, Registry } from 'prom-client';
import { GAUGES } from '../alerting/gauges';
import type { Sample } from '../alerting/samples';

const secondsSince = (time: number) => Math.max(0, (Date.now() - time) / 1000);

/** Samples in Prometheus' text format, as they stand now. */
export async function exposition(samples: Sample[]): Promise<Uint8Array> {
  const registry = new Registry();
  for (const [name, members] of groups(samples, ({ gauge }) => gauge)) {
    const labelNames = [...new Set(members.flatMap(({ labels = {} }) => Object.keys(labels)))];
    const gauge = new Gauge({ name, help: GAUGES[name], labelNames, registers: [registry] });
    members.forEach(({ labels = {}, value, isAge }) => gauge.set(labels, isAge ? secondsSince(value) : value));
  }
  return Buffer.from(await registry.metrics());
}
