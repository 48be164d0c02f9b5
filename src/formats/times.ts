/** The times that files state of their runs, as epoch milliseconds. One with no offset is taken as UTC. */
import { parseTime } from '../model/parseTime';
import { timeInName } from './artifactName';
import { textOf } from './fields';

/** Longer than any time. The patterns below would be slow on a cell of a million digits. */
const LONGEST_TIME = 64;

/** ISO 8601 with or without its marks, or epoch seconds or milliseconds. Undefined for anything else. */
export function timeOf(given: unknown): number | undefined {
  const text = textOf(given).slice(0, LONGEST_TIME);
  if (/^\d{10}\.\d+$/.test(text)) {
    return Math.round(Number(text) * 1000);
  }
  if (/^\d{8}(T?\d{6}Z?)?$/.test(text)) {
    return timeInName(text.replace(/^(\d{8})(?=\d)/, '$1T'))?.time;
  }
  try {
    // git and Python set the offset apart, and write it without a colon.
    const iso = text
      .replace(/ ?(UTC|GMT)$/, '')
      .replace(/(?<=:\d\d|\.\d+) ?([+-]\d\d):?(\d\d)?$/, (_, hours, minutes = '00') => `${hours}:${minutes}`);
    return /^\d/.test(text) ? parseTime(iso, 'start') : undefined;
  } catch {
    return undefined;
  }
}
