/** When a finding alerts under its series' watch, and when anything last happened to it. Decisions come later. */
import { isChange, type Finding } from '../../model/finding';
import { orderOf } from '../../model/run';
import { runRef } from '../../series/links';
import { moveOf } from '../ids';
import type { LoadedSeries } from '../load';
import { smallestSizes } from './changes';
import { alertingDirection, positionAt, positionOf, type TrackContext } from './context';

export function withAlert(finding: Finding, series: LoadedSeries, context: TrackContext): Finding {
  const { jobRuns } = context;
  const climbed = isChange(finding) ? finding.growth.findLast(({ isClimbing }) => isClimbing)?.time : undefined;
  const time = Math.max(orderOf(finding.recovery?.confirmedRun ?? finding.confirmedRun), climbed ?? -Infinity);
  const lastEvent = { time, runsAgo: jobRuns.length - 1 - positionAt(jobRuns, time) };
  return { ...finding, lastEvent, alert: alertOf(finding, series, context) };
}

function alertOf(finding: Finding, series: LoadedSeries, context: TrackContext): Finding['alert'] {
  const { runs, watch } = series;
  const [fired, ...renewals] = runsThatAlert(finding, series, context);
  const recovered = finding.recovery ? positionOf(runs, finding.recovery.confirmedRun) : Infinity;
  if (!watch || finding.isReturn || !(fired < recovered)) {
    return undefined;
  }
  // Runs that have been pruned are too old to alert.
  if (orderOf(finding.confirmedRun) < orderOf(runs[0]) && finding.alert?.resolvedRun) {
    return finding.alert;
  }
  const aged = renewals.reduce((end, run) => (run <= end ? run + watch.maxAgeRuns : end), fired + watch.maxAgeRuns);
  const end = Math.min(recovered, aged);
  const firedRun = runRef(runs[Math.min(fired, runs.length - 1)], context.settings);
  const reason = end === recovered ? 'recovered' : 'aged-out';
  return end < runs.length ? { firedRun, resolvedRun: runRef(runs[end], context.settings), reason } : { firedRun };
}

/** The first run at which it was large enough, and each later one at which it still climbed, which renews the alert. */
function runsThatAlert(finding: Finding, series: LoadedSeries, context: TrackContext): number[] {
  const { runs, watch } = series;
  const confirmed = positionOf(runs, finding.confirmedRun);
  if (!isChange(finding)) {
    return watch?.presences.includes(finding.kind) ? [confirmed] : [];
  }
  const direction = alertingDirection(series, watch);
  const smallest = smallestSizes(series, context).alerting * Math.abs(finding.before);
  const first = finding.growth.findIndex(({ after }) => Math.abs(after - finding.before) >= smallest);
  if ((direction !== 0 && direction !== moveOf(finding)) || first < 0) {
    return [];
  }
  const later = finding.growth.filter(({ isClimbing }, index) => index > first && isClimbing);
  const fired = first === 0 ? confirmed : Math.max(confirmed, positionAt(runs, finding.growth[first].time));
  return [fired, ...later.map(({ time }) => positionAt(runs, time)).filter((run) => run > fired)];
}
