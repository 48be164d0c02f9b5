import type { Detection } from '../model/settings';
import { detectShifts, type Shift } from './detectShifts';

export interface AlertOptions extends Detection {
  worse: 'up' | 'down' | 'either';
  maxAgeRuns: number;
}

export interface Episode {
  /** As last refined. */
  shift: Shift;
  fired: number;
  resolved?: number;
  reason?: 'recovered' | 'aged-out';
}

export function alertEpisodes(values: ReadonlyArray<number | null>, options: AlertOptions): Episode[] {
  return detectShifts(values, options)
    .filter((shift) => options.worse === 'either' || shift.after > shift.before === (options.worse === 'up'))
    .map((shift): Episode => {
      const aged = shift.confirmed + options.maxAgeRuns;
      const resolved = Math.min(aged, shift.end + 2);
      const reason = resolved === aged ? 'aged-out' : 'recovered';
      return { shift, fired: shift.confirmed, ...(resolved < values.length && { resolved, reason }) };
    });
}

export function activeEpisode(values: ReadonlyArray<number | null>, options: AlertOptions): Episode | undefined {
  return alertEpisodes(values, options).find((episode) => episode.resolved === undefined);
}
