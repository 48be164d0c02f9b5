/** Puts several clusters' pasts, raw and recorded, into one real Prometheus, each at a time of its own. */
import { groups, range } from 'd3-array';
import { readFileSync } from 'node:fs';
import { appendFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'yaml';
import { RULE_INTERVAL_MS } from '../../src/descheduler/constants';
import type { Prometheus } from '../../src/descheduler/grid';
import { NODE_STAGES, withInputs, type Stage } from '../../src/descheduler/stages';
import { RULES_PATH } from '../rules/deschedulerRules';
import type { Program } from '../support/programs';
import { tempDir } from '../support/tempDir';
import { httpPrometheus } from './httpPrometheus';
import { historyLine, type Scenario } from './nodeMetrics';
import { backfill, startPrometheus } from './prometheusServer';

export interface Cluster {
  scenario: Scenario;
  minutes?: number;
  /** The names of the shipped rules that it runs. */
  rules?: string[];
  /** When they are first evaluated. Prometheus gives each group some offset within its interval. */
  rulesFromMs?: number;
}

export interface RecordedClusters<Name> extends Program {
  timeOf(cluster: Name, minute: number): number;
}

const EPOCH = Date.UTC(2025, 0, 1);
const SLOT_MS = 24 * 3_600_000;
const SCRAPE_SECONDS = 15;
const DEFAULT_MINUTES = 30;

export async function recordClusters<Name extends string>(
  clusters: Record<Name, Cluster>
): Promise<RecordedClusters<Name>> {
  const timeOf = (name: string, minute: number) =>
    EPOCH + Object.keys(clusters).indexOf(name) * SLOT_MS + minute * 60_000;
  const placed = Object.entries<Cluster>(clusters).map(([name, cluster]) => ({
    ...cluster,
    start: timeOf(name, 0),
    end: timeOf(name, cluster.minutes ?? DEFAULT_MINUTES),
  }));
  const directory = tempDir();
  async function store(chunks: Iterable<string>): Promise<Program> {
    const historyFile = join(directory, 'history.txt');
    await writeFile(historyFile, chunks);
    await appendFile(historyFile, '# EOF\n');
    await backfill(directory, historyFile);
    return startPrometheus(directory);
  }

  function* scrapes() {
    for (const { scenario, start, end } of placed) {
      for (const time of range(start, end + 1, SCRAPE_SECONDS * 1000)) {
        yield scenario((time - start) / 1000)
          .map((metric) => historyLine(metric, time))
          .join('');
      }
    }
  }

  let server = await store(scrapes());
  // A rule sees only what is being served, so each layer of them takes a restart.
  for (const layer of layersOf(placed.flatMap(({ rules = [] }) => rules))) {
    const prometheus = httpPrometheus(server.url);
    const recordings = placed.flatMap(({ rules = [], rulesFromMs = 0, start, end }) =>
      layer.filter((name) => rules.includes(name)).map((name) => record(prometheus, name, start + rulesFromMs, end))
    );
    const texts = await Promise.all(recordings).finally(server.stop);
    server = await store(texts);
  }
  return { ...server, timeOf };
}

function layersOf(names: string[]): string[][] {
  const depthOf = ({ inputs }: Stage): number => 1 + Math.max(0, ...inputs.map(depthOf));
  const stages = withInputs(NODE_STAGES).filter(({ record }) => names.includes(record));
  return groups(stages, depthOf)
    .sort(([a], [b]) => a - b)
    .map(([, layer]) => layer.map(({ record }) => record));
}

async function record(prometheus: Prometheus, name: string, start: number, end: number): Promise<string> {
  const rules: Array<{ record: string; expr: string }> = parse(readFileSync(RULES_PATH, 'utf8')).groups[0].rules;
  const { expr } = rules.find((rule) => rule.record === name)!;
  const series = await prometheus.range(expr, { start, end, stepMs: RULE_INTERVAL_MS });
  return series
    .flatMap(({ labels: { __name__, ...labels }, times, values }) =>
      times.map((time, index) => historyLine({ name, labels, value: values[index] }, time))
    )
    .join('');
}
