import { version } from '../../package.json';
import type { Sample } from '../alerting/samples';
import type { Evaluation } from './evaluateIndex';
import { exposition } from './exposition';
import type { Refresh } from './refresh';
import type { Setup } from './setup';

/** What `serve` knows: the monitor posts here, and requests read it without waiting for any analysis. */
export class ServerState {
  /** The last that could be read. */
  setup: Setup;
  private isSetupCurrent = true;
  private refresh?: Refresh & { seconds: number };
  private isOverdue = false;
  private evaluation?: Evaluation & { seconds: number; time: number };
  /** Absent until an evaluation has been tried. */
  private complete?: boolean;

  constructor(
    setup: Setup,
    private readonly url: string
  ) {
    this.setup = setup;
  }

  get serveUrl(): string {
    return this.setup.config.alerts.publicUrl ?? this.url;
  }

  get isReady(): boolean {
    return this.evaluation !== undefined;
  }

  /** The last refresh read everything new. Where others write the index, it could be judged. */
  get isSourceUp(): boolean {
    return this.setup.source === undefined
      ? this.complete === true
      : this.refresh?.complete === true && !this.isOverdue;
  }

  /** Nothing where the files could not be read: the earlier setup stays. */
  postSetup(setup: Setup | undefined): void {
    this.setup = setup ?? this.setup;
    this.isSetupCurrent = setup !== undefined;
  }

  postRefresh(refresh: Refresh, seconds: number): void {
    const jobs = refresh.jobs.length > 0 || refresh.complete ? refresh.jobs : this.refresh?.jobs.map(asFailed);
    this.refresh = { ...refresh, jobs: jobs ?? [], seconds };
    this.isOverdue = false;
  }

  postOverdue(): void {
    this.isOverdue = true;
  }

  /** Nothing where the index could not be judged: the earlier verdicts stay. */
  postEvaluation(evaluation: Evaluation | undefined, seconds: number): void {
    this.evaluation = evaluation ? { ...evaluation, seconds, time: Date.now() } : this.evaluation;
    this.complete = evaluation?.complete ?? false;
  }

  /** The body of `/metrics`, in parts. Nothing before an evaluation was tried: no verdicts would read as all well. */
  async metrics(): Promise<Uint8Array[] | undefined> {
    const { complete, evaluation, refresh, setup } = this;
    if (complete === undefined) {
      return undefined;
    }
    const samples: Sample[] = [
      { gauge: 'perftrends_build_info', labels: { version }, value: 1 },
      { gauge: 'perftrends_config_reload_success', value: Number(this.isSetupCurrent) },
      { gauge: 'perftrends_source_up', value: Number(this.isSourceUp) },
      { gauge: 'perftrends_evaluation_success', value: Number(complete) },
      { gauge: 'perftrends_refresh_interval_seconds', value: setup.intervalSeconds },
      { gauge: 'process_resident_memory_bytes', value: process.memoryUsage.rss() },
    ];
    if (refresh) {
      samples.push(
        { gauge: 'perftrends_refresh_warnings', value: refresh.warnings },
        { gauge: 'perftrends_refresh_duration_seconds', value: refresh.seconds }
      );
      for (const [job, isComplete] of refresh.jobs) {
        samples.push({ gauge: 'perftrends_job_refresh_success', labels: { perf_job: job }, value: Number(isComplete) });
      }
    }
    if (!evaluation) {
      return [await exposition(samples)];
    }
    samples.push(
      { gauge: 'perftrends_evaluation_age_seconds', value: evaluation.time, isAge: true },
      { gauge: 'perftrends_evaluation_duration_seconds', value: evaluation.seconds }
    );
    return [await exposition([...samples, ...evaluation.ages]), ...evaluation.settled];
  }
}

const asFailed = ([job]: [string, boolean]): [string, boolean] => [job, false];
