import * as z from 'zod';
import { UserError } from './problems';
import { DAY_MS, parseDuration } from './units';

/**
 * Reads an ISO 8601 date or time (UTC unless it says otherwise), epoch seconds or milliseconds, or `now-7d`.
 * As the end of a range, a bare date includes its whole day.
 */
export function parseTime(typed: string, edge: 'start' | 'end'): number {
  const text = typed.trim().replace(' ', 'T');
  const secondsAgo = text === 'now' ? 0 : parseDuration(/^now ?-(.+)$/.exec(typed.trim())?.[1] ?? '');
  if (secondsAgo !== undefined) {
    return Date.now() - Math.round(secondsAgo * 1000);
  }
  if (/^(\d{10}|\d{13})$/.test(text)) {
    return Number(text.padEnd(13, '0'));
  }
  if (z.iso.date().safeParse(text).success) {
    return Date.parse(text) + (edge === 'end' ? DAY_MS - 1 : 0);
  }
  const zoned = /(Z|[+-]\d\d:\d\d)$/.test(text) ? text : `${text}Z`;
  if (z.iso.date().safeParse(text.slice(0, 10)).success && !Number.isNaN(Date.parse(zoned))) {
    return Date.parse(zoned);
  }
  throw new UserError(`"${typed}" is not a time. Write 2026-03-01, 2026-03-01T12:00:00Z or now-7d.`);
}
