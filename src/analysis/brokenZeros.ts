import { median } from 'd3-array';

/** Values that say what is usual for a series. Fewer forget an earlier era sooner. */
const RECENT = 60;
/** Zero is far off where the usual value is this many of its deviations away. Lower takes small counts for broken. */
const FAR = 4;
/** A streak of zeros as unlikely as this is a level. Lower confirms a true fall to zero later. */
const UNLIKELY = 1e-3;

/**
 * Makes gaps of the zeros that broken runs leave among values far from zero. Where they come as they never did before,
 * and stay, they are kept. No value's fate depends on a later one.
 */
export function withoutBrokenZeros(series: Array<number | null>): Array<number | null> {
  if (!series.includes(0)) {
    return series;
  }
  const seen: number[] = [];
  let streak = 0;
  return series.map((value) => {
    if (value === null) {
      return null;
    }
    seen.push(value);
    streak = value === 0 ? streak + 1 : 0;
    const before = streak === 0 ? [] : seen.slice(0, -streak).slice(-RECENT);
    const usual = before.filter((earlier) => earlier !== 0);
    const zeros = before.length - usual.length;
    const spells = before.filter((earlier, index) => earlier === 0 && before[index - 1]).length;
    const chance = (spells / usual.length) * (1 - spells / zeros) ** (streak - 1);
    if (
      streak === 0 ||
      zeros > 2 * usual.length ||
      !(Math.max(chance, (spells / usual.length) ** streak) >= UNLIKELY)
    ) {
      return value;
    }
    const level = median(usual) ?? 0;
    return level > FAR * (median(usual, (each) => Math.abs(each - level)) ?? 0) ? null : value;
  });
}
