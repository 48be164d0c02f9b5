import type { ReplayAnswer, ReplayedAlert } from '../alerting/replayAlerts';
import type { Run } from '../model/run';
import { refOf } from '../series/series';
import { deltaCell, isoTime, seriesColumns } from './cells';
import type { Report } from './report';

const ENDINGS = { recovered: 'recovered', 'aged-out': 'aged out', firing: 'still firing' };

export function replayReport({ alerts, seriesCount, warnings }: ReplayAnswer): Report {
  const naming = seriesColumns(alerts);
  const firing = alerts.filter(({ resolvedRun }) => !resolvedRun).length;
  const count = `${alerts.length} ${alerts.length === 1 ? 'alert' : 'alerts'}`;
  return {
    json: { alerts: alerts.map(alertJson) },
    header: ['fired', 'at run', 'change', ...naming.header, 'resolved', 'outcome'],
    rows: alerts.map((alert) => [
      minute(alert.firedRun),
      alert.firedRun.id,
      deltaCell(alert.delta),
      ...naming.of(alert),
      alert.resolvedRun ? minute(alert.resolvedRun) : '',
      ENDINGS[alert.reason ?? 'firing'],
    ]),
    notes: [`${count} in ${seriesCount} watched series, ${firing} still firing.`],
    warnings,
  };
}

/** A run's results are known once it has ended. */
const knownAt = ({ start, end }: Run) => isoTime(end ?? start);
const minute = (run: Run) => `${knownAt(run).slice(0, 16)}Z`;

function alertJson(alert: ReplayedAlert): object {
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
