/** A series' change points as findings. */
import { isReturn, trackChanges, type ChangePoint } from '../../analysis/trackChanges';
import { directionOf } from '../../analysis/tracking/recovery';
import { TUNING } from '../../analysis/tuning';
import type { Change } from '../../model/finding';
import { labelValue } from '../../model/labels';
import { limitKeyOf, orderOf } from '../../model/run';
import type { LoadedSeries } from '../load';
import { bisected } from './bisected';
import { alertingDirection, defaultMinSize, resolutionOf, worseDirection, type TrackContext } from './context';
import { aroundEdge, place, type Positions } from './place';

/** The smallest change that is listed, and the smallest that alerts. A watch that asks for less has it listed too. */
export function smallestSizes(series: LoadedSeries, { detection, settings }: TrackContext) {
  const usual = detection.minSize ?? settings.detection.minSize ?? defaultMinSize(series, TUNING.smallestChange);
  const alerting = detection.minSize ?? series.watch?.minSize ?? usual;
  return { listed: Math.min(usual, alerting), alerting };
}

export function findChanges(series: LoadedSeries, context: TrackContext): Change[] {
  const { detection, settings } = context;
  const points = trackChanges(series.values, {
    sensitivity: detection.sensitivity ?? series.watch?.sensitivity ?? settings.detection.sensitivity,
    minSize: smallestSizes(series, context).listed,
    resolution: resolutionOf(series),
  });
  const changes = new Map<ChangePoint | undefined, Change>();
  for (const point of points) {
    changes.set(point, { ...toChange(point, series, context), undoes: changes.get(point.undoes)?.id });
  }
  return [...changes.values()];
}

function toChange(point: ChangePoint, series: LoadedSeries, context: TrackContext): Change {
  const { before, after, noise, growth } = point;
  const { edge, bisection } = bisected(point, series) ?? {};
  const limit = labelValue(series.runs[point.confirmed].metadata, limitKeyOf(series.labels));
  const worse = worseDirection(series);
  const slo = context.sloOf(series);
  const towardsLimit = slo?.bound === 'max' ? 1 : -1;
  const isAtRisk = slo && directionOf(point) === towardsLimit && (2 * after - before - slo.limit) * towardsLimit > 0;
  return {
    ...place(series, { before, after }, { ...point, ...edge, ...onsetOfChange(point) }, context),
    verdict: !worse ? 'change' : worse === directionOf(point) ? 'regression' : 'improvement',
    isReturn: isReturn(point, alertingDirection(series, series.watch) ?? worse ?? 0),
    shape: bisection ? 'step' : point.shape,
    before,
    after,
    delta: before === 0 ? null : (after - before) / Math.abs(before),
    growth: growth.map(({ run, ...measurement }) => ({ time: orderOf(series.runs[run]), ...measurement })),
    noise,
    statedLimit: Number(limit) || undefined,
    bisection,
    sloAtRisk: isAtRisk ? slo.name : undefined,
  };
}

/** A drift has no one cause, so drifts belong together where they are seen to climb at the same time. */
function onsetOfChange({ asConfirmed, confirmed, noise }: ChangePoint): Pick<Positions, 'onset' | 'onsetOf'> {
  if (asConfirmed.shape === 'drift') {
    return { onsetOf: 'drift', onset: [confirmed - TUNING.driftOnset, confirmed] };
  }
  return Math.abs(asConfirmed.after - asConfirmed.before) < TUNING.faintDeviations * noise
    ? { onsetOf: 'faint step', onset: aroundEdge(asConfirmed, TUNING.edgeSlack) }
    : { onsetOf: 'clear step', onset: aroundEdge(asConfirmed) };
}
