/** A check in sentences, the same in a terminal, a panel and a report. */
import { median } from 'd3-array';
import { ASSUMED_NOISE } from '../analysis/limits/bySpread';
import { formatDelta } from '../model/formatNumbers';
import { listSome } from '../model/suggest';
import type { Check } from './check';
import type { CheckRow } from './rows';

/** A limit beyond this many times the level says only that the series is wild. */
const WILD = 10;

const percent = (share: number) => `${Math.round(100 * share)}%`;

export function rowsWith({ rows }: Check, wanted: CheckRow['verdict']): CheckRow[] {
  return rows.filter(({ verdict }) => verdict === wanted);
}

export function headlineOf(check: Check): string {
  const { verdict, rows, settle } = check;
  const [worse, better] = [rowsWith(check, 'worse').length, rowsWith(check, 'better').length];
  const gains = better > 0 ? `, and ${better} better` : '';
  if (verdict === 'undecided') {
    return `Undecided: it needs ${settle.join(', and ')}`;
  }
  return verdict === 'fail'
    ? `Fail: ${worse} of ${rows.length} series ${worse > 1 ? 'are' : 'is'} worse${gains}`
    : `Pass: ${rows.length > 1 ? `none of ${rows.length} series is` : 'the one series is no'} worse${gains}`;
}

/** What was taken for granted for want of history. */
export function assumptionOf({ rows }: Check): string | undefined {
  const onBasis = (wanted: CheckRow['basis']) => rows.filter(({ basis }) => basis === wanted).length;
  const [spread, assumed] = [onBasis('spread'), onBasis('assumed')];
  const sentences = [
    spread > 0 &&
      `With little history, ${spread} series ${spread > 1 ? 'were' : 'was'} judged by the spread of a few base results, assuming noise that is normal and has no rare spikes.`,
    assumed > 0 &&
      `With one base result, ${assumed} series had no spread to go by: that of the others, or else ${percent(ASSUMED_NOISE)}, was assumed.`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

export function differencesText({ differences }: Check): string | undefined {
  const listed = listSome(differences.map(({ key, before, after }) => `${key} ${before} → ${after}`));
  return listed ? `Besides the change, the new runs differ in: ${listed}.` : undefined;
}

/** How much a verdict is worth. */
export function reachOf({ rows }: Check): string | undefined {
  const typical = median(rows, ({ detectable }) => (detectable === null ? null : Math.abs(detectable)));
  const which = rows.length > 1 ? 'in half of the series' : 'here';
  if (typical === undefined) {
    return undefined;
  }
  return typical > WILD
    ? `The noise is so large that not even a tenfold change would have been seen ${which}.`
    : `A change of ${percent(typical)} would have been seen ${which}.`;
}

export function deltaText({ delta, base, new: next }: CheckRow): string {
  return base.n > 0 && next.n > 0 && (delta !== null || base.center === 0) ? formatDelta(delta) : '';
}

export const isWild = ({ detectable }: CheckRow) => (detectable ?? 0) > WILD;

export function detectableText(row: CheckRow): string {
  return row.detectable === null ? '' : isWild(row) ? `over ${formatDelta(WILD)}` : formatDelta(row.detectable);
}
