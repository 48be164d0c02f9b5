/** A panel's time range as two periods, before a change and after it. */
import { dateTimeFormat, dateTimeParse, type DataQueryRequest } from '@grafana/data';
import type { Periods } from '../descheduler/queries/comparison';
import { parseTime } from '../model/parseTime';
import { UserError } from '../model/problems';

type Request = Pick<DataQueryRequest, 'range' | 'timezone'>;

const WITHOUT_ZONE = /^\d{4}-\d\d-\d\d([T ][\d:.]+)?$/;

/** Where no time is typed, the periods are the halves of as much of the range as has passed. */
export function periodsOf(typed: string, request: Request): Periods {
  const [from, to] = [request.range.from.valueOf(), request.range.to.valueOf()];
  if (typed.trim() === '') {
    return { from, changedAt: Math.round((from + Math.max(from, Math.min(to, Date.now()))) / 2), to };
  }
  const changedAt = readTime(typed.trim(), request);
  if (changedAt <= from || changedAt >= to) {
    throw new UserError(
      `The change at ${formatTime(changedAt, request)} lies outside the time range. Choose a range around it.`
    );
  }
  return { from, changedAt, to };
}

/** People read the time of a change off a chart, so one without a zone is in the dashboard's. */
function readTime(text: string, { timezone: timeZone }: Request): number {
  const time = parseTime(text, 'start');
  return WITHOUT_ZONE.test(text)
    ? dateTimeParse(text.replace('T', ' '), { timeZone, format: 'YYYY-MM-DD HH:mm:ss' }).valueOf()
    : time;
}

export function formatTime(time: number, { timezone: timeZone }: Request): string {
  return dateTimeFormat(time, { timeZone, format: 'YYYY-MM-DD HH:mm' });
}
