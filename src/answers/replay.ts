/** `changes --replay`: the same changes, as the alerts that they raised. */
import type { Change } from '../incidents/change';
import type { Unjudged } from '../incidents/track';
import type { Run } from '../model/run';
import { refOf } from '../series/series';
import { caveatOf, counted, isoTime, seriesColumns } from './columns';
import type { Sheet } from './kind';

type Alert = Omit<Change, 'reason'> & Change['alerts'][number];

const ENDINGS = { recovered: 'recovered', 'aged-out': 'aged out', firing: 'still firing' };

/** In the order that they fired. */
export function alertsOf(changes: Change[]): Alert[] {
  return changes
    .flatMap(({ reason, ...change }) => change.alerts.map((alert) => ({ ...change, ...alert })))
    .sort((a, b) => a.firedRun.start - b.firedRun.start);
}

/** A run's results are known once it has ended. */
const knownAt = ({ start, end }: Run) => isoTime(end ?? start);
const minute = (run?: Run) => run && `${knownAt(run).slice(0, 16)}Z`;

export function alertJson(alert: Alert) {
  const { shape, before, after, delta, firstRun, firedRun, resolvedRun, reason } = alert;
  return {
    ...refOf(alert),
    shape,
    before,
    after,
    delta,
    firstRun: firstRun.id,
    firedRun: firedRun.id,
    firedAt: knownAt(firedRun),
    resolvedRun: resolvedRun?.id ?? null,
    resolvedAt: resolvedRun ? knownAt(resolvedRun) : null,
    reason: reason ?? null,
  };
}

export function replaySheet(alerts: Alert[], watched: number, unjudged: Unjudged[]): Sheet<Alert> {
  const firing = alerts.filter(({ resolvedRun }) => !resolvedRun).length;
  return {
    rows: alerts,
    columns: [
      { title: 'Fired', value: ({ firedRun }) => minute(firedRun) },
      { title: 'At run', value: ({ firedRun }) => firedRun.id },
      { title: 'Change', type: 'percent', value: ({ delta }) => delta },
      ...seriesColumns(alerts),
      { title: 'Resolved', value: ({ resolvedRun }) => minute(resolvedRun) },
      { title: 'Outcome', value: ({ reason }) => ENDINGS[reason ?? 'firing'] },
    ],
    notes: [`${counted(alerts.length, 'alert')} in ${watched} watched series, ${firing} still firing.`],
    caveat: watched > 0 ? caveatOf(unjudged) : 'No series is both selected here and watched in a known direction.',
  };
}
