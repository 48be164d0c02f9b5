/** What a colon becomes on file systems and in downloads that forbid it. */
const COLON = String.raw`(?:[:_.\-\uf03a\uff1a\ua789]|%3A)?`;
const DATE = String.raw`(?<!\d)((?:19|20)\d\d)-?(\d\d)-?(\d\d)`;
const CLOCK = String.raw`[T_ -](\d\d)${COLON}(\d\d)${COLON}(\d\d)(\.\d{1,9})?`;
const ZONE = String.raw`Z|([+ _-]|%2B)(0\d|1[0-4])${COLON}(00|30|45)`;
const TIME = new RegExp(`${DATE}(?:${CLOCK}(?:${ZONE})?)?(?!\\d)`, 'gi');

export interface TimeInName {
  /** Epoch milliseconds. A time with no offset is taken as UTC. */
  time: number;
  /** The text that leads up to it. */
  before: string;
  /** False for a bare date. */
  hasClock: boolean;
}

/** The last date or time that a name holds: `2026-01-02`, `20260102T030405` or `2026-01-02T03:04:05+08:00`. */
export function timeInName(name: string): TimeInName | undefined {
  return [...name.matchAll(TIME)]
    .map((match) => ({ time: timeOf(match), before: name.slice(0, match.index), hasClock: match[4] !== undefined }))
    .findLast(({ time }) => !Number.isNaN(time));
}

function timeOf(match: RegExpMatchArray): number {
  const [, year, month, day, hour = '00', minute = '00', second = '00', fraction = '', sign, hours, minutes] = match;
  const offset = sign ? `${sign === '-' ? '-' : '+'}${hours}:${minutes}` : 'Z';
  // Some engines carry 31 February over into March.
  const dayExists = new Date(`${year}-${month}-${day}`).getUTCDate() === Number(day);
  return dayExists ? Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}${fraction}${offset}`) : NaN;
}
