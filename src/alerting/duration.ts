const UNIT_SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3_600, d: 86_400, w: 604_800 };
const PART = /(\d{1,9}(?:\.\d{1,9})?)(ms|[smhdw])/g;

/** Reads `90s`, `10m`, `1h30m` or `2d`, and gives seconds; nothing for other text, or for no time at all. */
export function parseDuration(typed: string): number | undefined {
  let seconds = 0;
  const rest = typed.replaceAll(' ', '').replace(PART, (_, amount: string, unit: string) => {
    seconds += Number(amount) * UNIT_SECONDS[unit];
    return '';
  });
  return rest === '' && seconds > 0 ? seconds : undefined;
}
