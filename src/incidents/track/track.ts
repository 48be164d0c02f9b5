/**
 * Track: from one series, and the findings that were told of it before, to its findings now. It knows nothing of other
 * series, other jobs or people's decisions, so a filter changes no verdict and a job's findings can be stored.
 */
import type { Finding } from '../../model/finding';
import type { LoadedSeries } from '../load';
import { withAlert } from './alert';
import { findChanges } from './changes';
import type { TrackContext } from './context';
import { findPresences } from './presences';
import { withRelapses } from './relapses';
import { keepTold } from './told';

export function trackSeries(loaded: LoadedSeries, context: TrackContext, told: Finding[]): Finding[] {
  const { excludedRuns = [] } = loaded.watch ?? {};
  const series = excludedRuns.length > 0 ? withoutRuns(loaded, ({ id }) => excludedRuns.includes(id)) : loaded;
  const find = (some: LoadedSeries, earlier: Finding[]) =>
    keepTold([...findChanges(some, context), ...findPresences(some, context)], earlier, some, context);
  // A late run of an old commit enters history in the middle. What was told before it came is found without it.
  const onTime = withoutRuns(series, ({ orderedAt }) => orderedAt !== undefined);
  const found = find(series, onTime === series ? told : find(onTime, told));
  return withRelapses(found, context).map((finding) => withAlert(finding, loaded, context));
}

function withoutRuns(series: LoadedSeries, isLeftOut: (run: LoadedSeries['runs'][number]) => boolean): LoadedSeries {
  if (!series.runs.some(isLeftOut)) {
    return series;
  }
  const isKept = (_: unknown, position: number) => !isLeftOut(series.runs[position]);
  const runs = series.runs.filter(isKept);
  const broken = series.broken.map((position) => runs.indexOf(series.runs[position])).filter((at) => at >= 0);
  return { ...series, runs, broken, values: series.values.filter(isKept) };
}
