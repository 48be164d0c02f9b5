/** Where a series began, or stopped, to be reported, as findings. */
import { presenceShifts } from '../../analysis/presence';
import { TUNING } from '../../analysis/tuning';
import type { Presence } from '../../model/finding';
import type { LoadedSeries } from '../load';
import type { TrackContext } from './context';
import { aroundEdge, place, type Positions } from './place';

export function findPresences(series: LoadedSeries, context: TrackContext): Presence[] {
  if (!series.values.includes(null)) {
    return [];
  }
  const broken = new Set(series.broken);
  // A run that failed may have stopped before it measured the series, and so tells nothing.
  const isConclusive = (run: number) => broken.has(run) || ['success', 'unknown'].includes(series.runs[run].result);
  const shifts = presenceShifts(
    series.values.map((value, run) => value !== null || (isConclusive(run) ? false : undefined))
  );
  const presences: Presence[] = [];
  for (const [index, { kind, previous, first, confirmed }] of shifts.entries()) {
    const edge = { previous, first, earliest: first, latest: first };
    const recovery = shifts.at(index + 1);
    const positions: Positions = { ...edge, confirmed, onset: aroundEdge(edge), onsetOf: 'clear step', recovery };
    const earlier = presences.at(-1);
    // A series that vanishes soon after it appeared has only returned to its earlier state.
    const isReturn =
      earlier?.isReturn === false && (kind === 'appeared' || first - shifts[index - 1].first < TUNING.settledRuns);
    presences.push({
      ...place(series, { kind }, positions, context),
      kind,
      isBroken: broken.has(kind === 'vanished' ? first : previous),
      verdict: 'change',
      undoes: earlier?.id,
      isReturn,
    });
  }
  return presences;
}
