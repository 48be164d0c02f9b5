import { bisector } from 'd3-array';
import { labelValue } from '../../model/labels';
import { orderOf, type Run, type RunRef } from '../../model/run';
import type { Selectable } from '../../model/selector';
import type { SeriesRef } from '../../model/series';
import type { Detection, Settings } from '../../model/settings';
import { convert, dimensionOf, MIB } from '../../model/units';
import type { Watch } from '../../model/watches';
import type { SloLimit } from '../../series/slos';

/** What tracking needs besides a series. */
export interface TrackContext {
  settings: Settings;
  /** The query's own, which wins over the watches and the settings. */
  detection: Detection;
  /** All of the job's runs, those without results too. */
  jobRuns: Run[];
  sloOf(series: Selectable & { unit: string }): SloLimit | undefined;
}

/** The position of the first run at or after that time. */
export const positionAt = (runs: RunRef[], time: number) => bisector(orderOf).left(runs, time);

/** The run's own position or, where it is no longer among them, that of the next. */
export function positionOf(runs: RunRef[], run: RunRef): number {
  const first = positionAt(runs, orderOf(run));
  // Several runs may record one start.
  for (let position = first; position < runs.length && orderOf(runs[position]) === orderOf(run); position++) {
    if (runs[position].id === run.id) {
      return position;
    }
  }
  return first;
}

const UP_OR_DOWN = { lower: 1, higher: -1, up: 1, down: -1, either: 0 };

/** 1 where a rise is worse and -1 where a fall is. */
export const worseDirection = ({ better }: SeriesRef) => better && UP_OR_DOWN[better];

/** 1 where a rise alerts, -1 where a fall does and 0 for both. */
export function alertingDirection(series: SeriesRef, watch?: Watch): number | undefined {
  return watch && (watch.direction === 'worse' ? worseDirection(series) : UP_OR_DOWN[watch.direction]);
}

/** What is too small to matter at any level: a few millicores, under a MiB of a process, a point of a histogram. */
export function resolutionOf({ unit, labels, stat }: SeriesRef): number {
  const memory = labelValue(labels, 'Resource') === 'memory' ? convert(MIB, 'bytes', unit) : undefined;
  return stat.startsWith('<=') ? 1 : (convert(5, 'millicores', unit) ?? memory ?? 0);
}

/** For a share such as an availability, 99.9% against 99.5% matters, so by default no change of it is too small. */
export const defaultMinSize = ({ unit }: SeriesRef, usual: number) => (dimensionOf(unit) === 'share' ? 0 : usual);
