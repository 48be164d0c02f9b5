/** `changes --replay`: the same changes, as the alerts that they raised. */
import type { Member } from '../incidents/incident';
import { isChange, type Change, type Finding, type Presence, type Unjudged } from '../model/finding';
import { isoTime } from '../model/formatTime';
import type { RunRef } from '../model/run';
import type { SeriesRef } from '../model/series';
import { refOf } from '../series/series';
import { caveatOf, counted, seriesColumns } from './columns';
import type { Sheet } from './kind';

type Alert<Of = Member> = { of: Of } & NonNullable<Finding['alert']>;

const ENDINGS = { recovered: 'recovered', 'aged-out': 'aged out', firing: 'still firing' };

/** In the order that they fired. */
function alertsOf<Of extends Member>(members: Of[]): Array<Alert<Of>> {
  return members
    .flatMap((of) => (of.alert ? { of, ...of.alert } : []))
    .sort((a, b) => a.firedRun.start - b.firedRun.start);
}

/** A run's results are known once it has ended. */
const knownAt = ({ start, end }: RunRef) => isoTime(end ?? start);
const minute = (run?: RunRef) => run && `${knownAt(run).slice(0, 16)}Z`;

function spanJson({ of, firedRun, resolvedRun, reason }: Alert) {
  return {
    incident: of.incident,
    firstRun: of.firstRun.id,
    firedRun: firedRun.id,
    firedAt: knownAt(firedRun),
    resolvedRun: resolvedRun?.id ?? null,
    resolvedAt: resolvedRun ? knownAt(resolvedRun) : null,
    reason: reason ?? null,
  };
}

export function replayJson(changes: Array<Member<Change>>, presences: Array<Member<Presence>>) {
  return {
    alerts: alertsOf(changes).map((alert) => {
      const { shape, before, after, delta } = alert.of;
      return { ...refOf(alert.of), shape, before, after, delta, ...spanJson(alert) };
    }),
    presenceAlerts: alertsOf(presences).map((alert) => ({
      ...refOf(alert.of),
      kind: alert.of.kind,
      ...spanJson(alert),
    })),
  };
}

export function replaySheet(members: Member[], watched: number, unjudged: Unjudged[]): Sheet<Alert & SeriesRef> {
  const alerts = alertsOf(members).map((alert) => ({ ...refOf(alert.of), ...alert }));
  const firing = alerts.filter(({ resolvedRun }) => !resolvedRun).length;
  const notifications = new Set(alerts.map(({ of }) => of.incident)).size;
  return {
    rows: alerts,
    columns: [
      { title: 'Fired', value: ({ firedRun }) => minute(firedRun) },
      { title: 'At run', value: ({ firedRun }) => firedRun.id },
      { title: 'Change', type: 'percent', value: ({ of }) => (isChange(of) ? of.delta : of.kind) },
      ...seriesColumns(alerts),
      { title: 'Resolved', value: ({ resolvedRun }) => minute(resolvedRun) },
      { title: 'Outcome', value: ({ reason }) => ENDINGS[reason ?? 'firing'] },
      { title: 'Incident', value: ({ of }) => of.incident },
    ],
    notes: [
      `${counted(alerts.length, 'alert')} in ${watched} watched series, ${firing} still firing. They make ${counted(notifications, 'notification')}.`,
    ],
    caveat: watched > 0 ? caveatOf(unjudged) : 'No series is both selected here and watched in a known direction.',
  };
}
