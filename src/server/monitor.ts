import { EventEmitter, once } from 'node:events';
import { unwatchFile, watchFile } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../model/problems';
import { directoryStorage } from '../node/directoryStorage';
import { isIndex } from '../results/openResults';
import type { Refresh } from './refresh';
import type { ServerState } from './serverState';
import type { ServeOptions } from './setup';
import type { Workers } from './workers';

/** A start waits this long for its refresh, then judges the old index. Longer delays alerts; shorter judges twice. */
const PATIENCE_MS = 3_000;
/** A refresh that outlasts both this and three intervals counts as a source that is down. Shorter cries wolf. */
const OVERDUE_MS = 30 * 60_000;
/** How often the config is looked at. It is polled because a mounted ConfigMap changes by a link, with no event. */
const POLL_MS = 1_000;
/** New problems logged in one cycle. More would bury the rest of the log. */
const MOST_LINES = 20;

export type Log = (message: string) => void;

/** Reloads, refreshes and judges, again and again, and posts each outcome on `state`. */
export class Monitor {
  private readonly events = new EventEmitter();
  private readonly logs;
  private isDue = false;
  private isStopped = false;

  constructor(
    private readonly options: ServeOptions,
    private readonly state: ServerState,
    private readonly workers: Workers,
    private readonly log: Log
  ) {
    const whileRunning: Log = (message) => this.isStopped || log(message);
    this.logs = { setup: logOnce(whileRunning), refresh: logOnce(whileRunning), verdicts: logOnce(whileRunning) };
  }

  /** Ends the pause, or skips the next one. */
  readonly wake = (): void => {
    this.isDue = true;
    this.events.emit('wake');
  };

  stop(): void {
    this.isStopped = true;
    this.wake();
  }

  /** Only `stop` ends it. */
  async run(): Promise<void> {
    const { index, config, triage, intervalSeconds } = this.options;
    const watched = [config, triage].filter((file) => file !== undefined);
    watched.forEach((file) => watchFile(file, { interval: POLL_MS, persistent: false }, this.wake));
    // Half of a first index would look like silent jobs and old regressions, so only an earlier one is judged early.
    let patienceMs = (await isIndex(directoryStorage(index)).catch(() => false)) ? PATIENCE_MS : Infinity;
    while (!this.isStopped) {
      await this.cycle(patienceMs);
      patienceMs = this.state.isReady ? Math.max(PATIENCE_MS, intervalSeconds * 1000) : Infinity;
      await (this.isDue || this.pause(intervalSeconds * 1000));
      this.isDue = false;
      // A decision needs no refresh to apply, and should not wait for one.
      await ((await this.reload()) && this.state.isReady && this.evaluate());
    }
    watched.forEach((file) => unwatchFile(file, this.wake));
  }

  /** A slow refresh does not hold back the verdicts on what it has published so far. */
  private async cycle(patienceMs: number): Promise<void> {
    const start = performance.now();
    const intervalMs = this.options.intervalSeconds * 1000;
    let isDone = false;
    const refreshed = this.refresh().finally(() => (isDone = true));
    for (let wait = patienceMs; wait < Infinity; wait = Math.max(PATIENCE_MS, intervalMs)) {
      await this.pause(wait, refreshed);
      if (isDone || this.isStopped) {
        break;
      }
      if (performance.now() - start > Math.max(OVERDUE_MS, 3 * intervalMs)) {
        this.state.postOverdue();
      }
      await this.reload();
      await this.evaluate();
    }
    await refreshed;
    await this.evaluate();
  }

  private async pause(ms: number, until?: Promise<unknown>): Promise<void> {
    const over = new AbortController();
    const { signal } = over;
    const ends = [sleep(ms, undefined, { signal }), once(this.events, 'wake', { signal })];
    await Promise.race([...ends, ...(until ? [until] : [])]);
    over.abort();
  }

  /** Gives whether the decisions have changed. */
  private async reload(): Promise<boolean> {
    const differ = (a: unknown, b: unknown) => JSON.stringify(a) !== JSON.stringify(b);
    try {
      const [before, setup] = [this.state.setup, await this.workers.evaluator('readSetup', this.options)];
      if (before.decisions && !setup.decisions) {
        throw new UserError(`The triage file ${setup.triage} is gone.`);
      }
      this.state.postSetup(setup);
      const lacksTriage = setup.triage !== undefined && !setup.decisions;
      this.logs.setup(
        lacksTriage ? [`There is no triage file ${setup.triage}, so the index's own decisions apply.`] : []
      );
      if (differ(before, setup)) {
        this.log('The config or the decisions have changed, and are in use.');
      }
      return differ(before.decisions, setup.decisions);
    } catch (error) {
      this.state.postSetup(undefined);
      this.logs.setup([`The last good config stays in use. ${messageOf(error)}`]);
      return false;
    }
  }

  private async refresh(): Promise<void> {
    const { setup } = this.state;
    if (setup.source === undefined) {
      return;
    }
    const start = performance.now();
    const outcome = await this.workers.indexer('refresh', setup).catch((error: unknown): Refresh => {
      const problems = [`The index was not refreshed: ${messageOf(error)}`];
      return { complete: false, jobs: [], added: 0, warnings: 0, problems };
    });
    this.state.postRefresh(outcome, (performance.now() - start) / 1000);
    if (outcome.added > 0) {
      this.log(`Indexed ${outcome.added} new ${outcome.added === 1 ? 'run' : 'runs'}.`);
    }
    this.logs.refresh(outcome.problems);
  }

  private async evaluate(): Promise<void> {
    const { state } = this;
    const start = performance.now();
    try {
      const evaluation = await this.workers.evaluator('evaluateIndex', {
        setup: state.setup,
        serveUrl: state.serveUrl,
      });
      state.postEvaluation(evaluation, (performance.now() - start) / 1000);
      this.logs.verdicts(evaluation.problems);
    } catch (error) {
      state.postEvaluation(undefined, 0);
      this.logs.verdicts([`The index was not judged: ${messageOf(error)}`]);
    }
  }
}

/** Logs the problems of a repeated task: each when it appears, and not again while it lasts. */
function logOnce(log: Log): (problems: string[]) => void {
  let known = new Set<string>();
  return (problems) => {
    const news = problems.filter((problem) => !known.has(problem));
    news.slice(0, MOST_LINES).forEach((problem) => log(problem));
    if (news.length > MOST_LINES) {
      log(`And ${news.length - MOST_LINES} more.`);
    }
    known = new Set(problems);
  };
}
