// Replays a series run by run, as an alert would have seen it. Nothing is stored between calls: the values alone
// decide, which is how an alert survives a restart.
import { range } from 'd3-array';
import { History } from './alerts/history';
import { isNews, newestWorse, Replay, WORSE_DIRECTIONS, type AlertOptions, type Episode } from './alerts/replay';

export type { AlertOptions, Episode };

/** Oldest first; only the last can be open. */
export function alertEpisodes(values: ReadonlyArray<number | null>, options: AlertOptions): Episode[] {
  const replay = new Replay(new History(values, options), options);
  for (let run = 0; run < values.length; run++) {
    replay.advanceTo(run);
  }
  return replay.episodes;
}

/** The episode of `alertEpisodes` that is open at the last run. Only a series with a recent cause is replayed. */
export function activeEpisode(values: ReadonlyArray<number | null>, options: AlertOptions): Episode | undefined {
  const history = new History(values, options);
  const directions = WORSE_DIRECTIONS[options.worse];
  const isCause = (run: number) => {
    const shift = history.mayHaveMoved(run, directions) ? newestWorse(history.shiftsAt(run), directions) : undefined;
    return shift && (isNews(shift, run) || history.hasRelapsed(shift, run));
  };
  const recentRuns = range(Math.max(0, values.length - options.maxAgeRuns), values.length);
  return recentRuns.some(isCause)
    ? alertEpisodes(values, options).find((episode) => episode.resolved === undefined)
    : undefined;
}
