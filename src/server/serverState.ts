import { groups, sum } from 'd3-array';
import { Gauge, Registry } from 'prom-client';
import { seriesId } from '../alerting/exportedLabels';
import { GAUGES } from '../alerting/gauges';
import { secondsSince, toSamples, type Sample } from '../alerting/samples';
import type { SeriesVerdict, Verdicts } from '../alerting/verdicts';

export interface ServerStateOptions {
  maxSeries: number;
  serveUrl: string;
  intervalSeconds: number;
}

export interface Refresh {
  /** Everything new was read. */
  complete: boolean;
  warnings: number;
  seconds: number;
}

interface Evaluation {
  verdicts: Verdicts;
  byId: Map<string, SeriesVerdict>;
  /** The samples that cannot change before the next evaluation, written once. */
  settled: Buffer;
  ages: Sample[];
}

/** What `serve` knows: the monitor posts here, and requests read it without waiting for any analysis. */
export class ServerState {
  private refresh: Sample[] = [{ gauge: 'perftrends_source_up', value: 0 }];
  private evaluation?: Evaluation;
  /** Absent until an evaluation has been tried. */
  private complete?: boolean;

  constructor(private readonly options: ServerStateOptions) {}

  get verdicts(): Verdicts | undefined {
    return this.evaluation?.verdicts;
  }

  series(id: string): SeriesVerdict | undefined {
    return this.evaluation?.byId.get(id);
  }

  postRefresh({ complete, warnings, seconds }: Refresh): void {
    this.refresh = [
      { gauge: 'perftrends_source_up', value: Number(complete) },
      { gauge: 'perftrends_refresh_warnings', value: warnings },
      { gauge: 'perftrends_refresh_duration_seconds', value: seconds },
    ];
  }

  /** Gives how many samples the bound left out. */
  async postVerdicts(verdicts: Verdicts, seconds: number): Promise<number> {
    const { samples, dropped } = toSamples(verdicts, this.options.maxSeries, this.options.serveUrl);
    const series = verdicts.jobs.flatMap((job) => job.series);
    const all: Sample[] = [
      ...samples,
      { gauge: 'perftrends_evaluation_age_seconds', value: secondsSince(Date.now()) },
      { gauge: 'perftrends_evaluation_duration_seconds', value: seconds },
      { gauge: 'perftrends_watched_series', value: series.length },
      { gauge: 'perftrends_idle_watches', value: verdicts.idleWatches.length },
      ...Object.entries(dropped).map(([kind, value]): Sample => ({
        gauge: 'perftrends_dropped_series',
        labels: { kind },
        value,
      })),
    ];
    this.evaluation = {
      verdicts,
      byId: new Map(series.map((verdict) => [seriesId(verdict), verdict])),
      settled: await exposition(all.filter(({ value }) => typeof value === 'number')),
      ages: all.filter(({ value }) => typeof value === 'function'),
    };
    this.complete = verdicts.jobs.every(({ failures }) => failures.length === 0);
    return sum(Object.values(dropped));
  }

  /** The earlier verdicts stay. */
  postFailure(): void {
    this.complete = false;
  }

  /** The body of `/metrics`, in parts. Nothing before an evaluation was tried: no verdicts would read as all well. */
  async metrics(): Promise<Buffer[] | undefined> {
    const { complete, evaluation, refresh } = this;
    if (complete === undefined) {
      return undefined;
    }
    const current = await exposition([
      ...refresh,
      ...(evaluation?.ages ?? []),
      { gauge: 'perftrends_evaluation_success', value: Number(complete) },
      { gauge: 'perftrends_refresh_interval_seconds', value: this.options.intervalSeconds },
      { gauge: 'process_resident_memory_bytes', value: process.memoryUsage.rss() },
    ]);
    return evaluation ? [current, evaluation.settled] : [current];
  }
}

/** Samples in Prometheus' text format, as they stand now. */
async function exposition(samples: Sample[]): Promise<Buffer> {
  const registry = new Registry();
  for (const [name, members] of groups(samples, ({ gauge }) => gauge)) {
    const labelNames = [...new Set(members.flatMap(({ labels = {} }) => Object.keys(labels)))];
    const gauge = new Gauge({ name, help: GAUGES[name], labelNames, registers: [registry] });
    members.forEach(({ labels = {}, value }) => gauge.set(labels, typeof value === 'function' ? value() : value));
  }
  return Buffer.from(await registry.metrics());
}
