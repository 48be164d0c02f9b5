export const isoTime = (time: number) => new Date(time).toISOString();

/** In UTC, as `2026-03-01`. */
export const dayOf = (time: number) => isoTime(time).slice(0, 10);
