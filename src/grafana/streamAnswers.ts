import { LoadingState, type DataFrame, type DataQueryError, type DataQueryResponse } from '@grafana/data';
import type { DataQuery } from '@grafana/schema';
import { Observable } from 'rxjs';
import { messageOf } from '../model/problems';
import { withNotice } from './frames/notices';

/** Shorter shows a slow query's progress sooner; longer lets more queries be drawn once, without flicker. */
const REDRAW_MS = 1000;
/** Each response replaces the last. Without one key, Grafana would keep those whose first frames differ side by side. */
const PACKET = 'answers';

/** How a running query tells of itself, and learns that nobody waits for it any more. */
export interface QueryMonitor {
  signal: AbortSignal;
  show(partial: DataFrame[]): void;
  tell(progress: string): void;
}

interface Outcome {
  refId: string;
  frames: DataFrame[];
  progress?: string;
  error?: DataQueryError;
}

/** Runs the targets side by side, each failing alone. Grafana unsubscribes from a superseded request, which cancels it. */
export function streamAnswers<Target extends DataQuery>(
  targets: Target[],
  answer: (target: Target, monitor: QueryMonitor) => Promise<DataFrame[]>
): Observable<DataQueryResponse> {
  return new Observable((subscriber) => {
    const controller = new AbortController();
    const outcomes = targets.map(({ refId }): Outcome => ({ refId, frames: [] }));
    let changed = false;

    async function follow(target: Target, index: number): Promise<void> {
      const { refId } = target;
      const running = outcomes[index];
      const update = (patch: Partial<Outcome>) => {
        Object.assign(running, patch);
        changed = true;
      };
      const monitor: QueryMonitor = {
        signal: controller.signal,
        show: (frames) => update({ frames }),
        tell: (progress) => update({ progress }),
      };
      // A new object, which a late report from the query does not reach.
      outcomes[index] = await answer(target, monitor).then(
        (frames) => ({ refId, frames }),
        (error) => ({ refId, frames: [], error: { refId, message: messageOf(error) } })
      );
      changed = true;
    }

    const timer = setInterval(() => {
      if (changed) {
        changed = false;
        subscriber.next({ key: PACKET, ...response(outcomes, false) });
      }
    }, REDRAW_MS);
    void Promise.all(targets.map(follow)).then(() => {
      subscriber.next({ key: PACKET, ...response(outcomes, true) });
      subscriber.complete();
    });
    return () => {
      clearInterval(timer);
      controller.abort();
    };
  });
}

function response(outcomes: Outcome[], done: boolean): DataQueryResponse {
  const data = outcomes.flatMap(({ refId, frames, progress }) =>
    (progress ? withNotice(frames, { severity: 'info', text: progress }) : frames).map((frame) => ({ ...frame, refId }))
  );
  if (!done) {
    // Panels draw what is streaming, but not always what is loading.
    return { data, state: data.some(({ length }) => length > 0) ? LoadingState.Streaming : LoadingState.Loading };
  }
  const errors = outcomes.flatMap(({ error }) => error ?? []);
  return errors.length > 0 ? { data, errors, state: LoadingState.Error } : { data, state: LoadingState.Done };
}
