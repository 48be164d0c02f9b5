/** A check in sentences, the same in a terminal, a panel and a report. */
import { median } from 'd3-array';
import { CHECK_TUNING } from '../analysis/tuning';
import { formatDelta } from '../model/formatNumbers';
import { listSome } from '../model/suggest';
import type { Check } from './check';
import type { CheckRow } from './rows';
import { NO_DIRECTION } from './seriesToTest';

const percent = (share: number) => `${Number((100 * share).toPrecision(2))}%`;

export const verdictText = ({ verdict }: CheckRow) => verdict.replace('-', ' ');

export function rowsWith({ rows }: Check, wanted: CheckRow['verdict']): CheckRow[] {
  return rows.filter(({ verdict }) => verdict === wanted);
}

export function headlineOf(check: Check): string {
  const { verdict, rows, settle } = check;
  const [worse, better, noisy] = (['worse', 'better', 'too-noisy'] as const).map(
    (each) => rowsWith(check, each).length
  );
  const judged = rows.length - noisy;
  const gains = better > 0 ? `, and ${better} better` : '';
  const unseen = noisy > 0 ? `; ${noisy} more ${noisy > 1 ? 'are' : 'is'} too noisy to judge` : '';
  if (verdict === 'undecided') {
    return `Undecided: it needs ${settle.join(', and ')}`;
  }
  return verdict === 'fail'
    ? `Fail: ${worse} of ${judged} series ${worse > 1 ? 'are' : 'is'} worse${gains}`
    : `Pass: ${judged > 1 ? `none of ${judged} series is` : 'the one series is no'} worse${gains}${unseen}`;
}

/** Says what was assumed about noise, where there is too little history to measure it. */
export function assumptionOf({ rows }: Check): string | undefined {
  const onBasis = (wanted: CheckRow['basis']) => rows.filter(({ basis }) => basis === wanted).length;
  const [spread, assumed] = [onBasis('spread'), onBasis('assumed')];
  const sentences = [
    spread > 0 &&
      `With little history, ${spread} series ${spread > 1 ? 'were' : 'was'} judged by the spread of a few base results, which may have missed rare spikes.`,
    assumed > 0 &&
      `With one base result, ${assumed} series had no spread to go by: noise of ${percent(CHECK_TUNING.assumedNoise)} was assumed.`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

export function differencesText({ differences }: Check): string | undefined {
  const listed = listSome(differences.map(({ key, before, after }) => `${key} ${before} → ${after}`));
  return listed ? `Besides the change, the new runs differ in: ${listed}.` : undefined;
}

/** Says how small a change the check could have detected. */
export function powerText({ rows }: Check): string | undefined {
  const tested = rows.filter(({ basis, base }) => basis && base.center !== 0);
  const typical = median(tested, ({ detectable }) => Math.abs(detectable ?? Number.MAX_VALUE));
  const which = rows.length > 1 ? 'in half of the series' : 'here';
  if (typical === undefined) {
    return undefined;
  }
  return typical > 1
    ? `Not even a doubling would have been seen ${which}.`
    : `A change of ${percent(typical)} would have been seen ${which}.`;
}

/** Every check of a job has the same series without a direction, so those are only counted. */
export function unjudgedNames({ unjudged }: Check): string | undefined {
  const names = unjudged.flatMap(({ metric, series, reason }) =>
    reason === NO_DIRECTION ? [] : `${metric} ${series}`
  );
  return names.length > 0 ? `Among them: ${listSome(names)}.` : undefined;
}

export function deltaText({ delta, base, new: next }: CheckRow): string {
  return base.n > 0 && next.n > 0 && (delta !== null || base.center === 0) ? formatDelta(delta) : '';
}

export function detectableText({ detectable }: CheckRow): string {
  return detectable === null ? '' : formatDelta(detectable);
}
