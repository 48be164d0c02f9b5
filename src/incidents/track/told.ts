/**
 * Keeps findings that were already reported, with their ids. While runs are only appended, tracking gives the same ones
 * again by itself. But a slow run or a rerun of an old commit enters history in the middle, and pruning cuts its start.
 */
import { sort } from 'd3-array';
import { findRecovery } from '../../analysis/tracking/recovery';
import { isChange, type Finding } from '../../model/finding';
import { orderOf } from '../../model/run';
import { moveOf } from '../ids';
import type { LoadedSeries } from '../load';
import { positionOf, type TrackContext } from './context';
import { recoveryAt } from './place';

/** A finding that was `told` gives its id to the `fresh` one that is the same, or else stays as it was. */
export function keepTold(fresh: Finding[], told: Finding[], series: LoadedSeries, context: TrackContext): Finding[] {
  if (fresh.length + told.length === 0) {
    return [];
  }
  const earlierOf = new Map<Finding, Finding>();
  const lost: Finding[] = [];
  for (const earlier of told) {
    const free = fresh.filter((finding) => !earlierOf.has(finding));
    const same = free.find(({ id }) => id === earlier.id) ?? free.find((finding) => isSameFinding(finding, earlier));
    if (same) {
      earlierOf.set(same, earlier);
    } else if (!earlier.isReturn) {
      lost.push(withPresentRecovery(earlier, fresh, series, context));
    }
  }
  const ids = new Map(fresh.map((finding) => [finding.id, earlierOf.get(finding)?.id]));
  const kept = fresh.map((finding) => {
    const { id, confirmedRun, onset, isReturn } = earlierOf.get(finding) ?? finding;
    const undoes = ids.get(finding.undoes ?? '') ?? finding.undoes;
    return { ...finding, id, confirmedRun, onset, undoes, isReturn: isReturn && finding.isReturn };
  });
  return withDistinctIds(sort([...lost, ...kept], ({ firstRun }) => orderOf(firstRun)));
}

function isSameFinding(a: Finding, b: Finding): boolean {
  const beginsBy = (one: Finding, other: Finding) =>
    orderOf(one.suspects.good) < Math.max(orderOf(other.suspects.bad), orderOf(other.confirmedRun));
  return moveOf(a) === moveOf(b) && beginsBy(a, b) && beginsBy(b, a);
}

/** Its old level may be gone from history, but the finding knows it, and so can still recover. */
function withPresentRecovery(told: Finding, fresh: Finding[], series: LoadedSeries, context: TrackContext): Finding {
  const { runs, values } = series;
  const isLater = ({ firstRun }: Finding) => orderOf(firstRun) > orderOf(told.firstRun);
  if (told.recovery) {
    return told;
  }
  if (!isChange(told)) {
    const back = fresh.find((finding) => !isChange(finding) && finding.kind !== told.kind && isLater(finding));
    return { ...told, recovery: back && { firstRun: back.firstRun, confirmedRun: back.confirmedRun } };
  }
  const later = fresh.filter(isLater).filter(isChange);
  const recovery = findRecovery(
    values,
    { ...told, confirmed: positionOf(runs, told.firstRun) - 1 },
    later.map((change) => ({ ...change, first: positionOf(runs, change.firstRun) }))
  );
  return { ...told, recovery: recoveryAt(series, recovery, context.settings) };
}

/** Runs that are recorded in quick succession can confirm two like findings within one minute. */
function withDistinctIds(findings: Finding[]): Finding[] {
  return findings.map((finding, index) => {
    const twins = findings.slice(0, index).filter(({ id }) => id === finding.id || id.startsWith(finding.id));
    return twins.length > 0 ? { ...finding, id: `${finding.id}${twins.length + 1}` } : finding;
  });
}
