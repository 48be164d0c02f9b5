import * as z from 'zod';
import { UserError } from './problems';

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/**
 * Reads an ISO 8601 date or time (UTC unless it says otherwise), epoch seconds or milliseconds, or `now-7d`.
 * As the end of a range, a bare date includes its whole day.
 */
export function parseTime(typed: string, edge: 'start' | 'end'): number {
  const text = typed.trim().replace(' ', 'T');
  const ago = /^now(?:-(\d+)([mhdw]))?$/.exec(text);
  if (ago) {
    return Date.now() - (ago[1] ? Number(ago[1]) * UNIT_MS[ago[2]] : 0);
  }
  if (/^(\d{10}|\d{13})$/.test(text)) {
    return Number(text.padEnd(13, '0'));
  }
  if (z.iso.date().safeParse(text).success) {
    return Date.parse(text) + (edge === 'end' ? UNIT_MS.d - 1 : 0);
  }
  const zoned = /(Z|[+-]\d\d:\d\d)$/.test(text) ? text : `${text}Z`;
  if (z.iso.date().safeParse(text.slice(0, 10)).success && !Number.isNaN(Date.parse(zoned))) {
    return Date.parse(zoned);
  }
  throw new UserError(`"${typed}" is not a time. Write 2026-03-01, 2026-03-01T12:00:00Z or now-7d.`);
}
