import { TUNING } from '../../analysis/tuning';
import { isChange, type Finding } from '../../model/finding';
import type { RunRef } from '../../model/run';
import { isClearlyLarger, magnitudeOf, magnitudeOfChange } from '../decide/urgency';
import { moveOf } from '../ids';
import { positionOf, type TrackContext } from './context';

/**
 * Marks the findings of one series that come back just after a recovery. A flapping cause is one incident, but only for
 * a while: a step that begins long after the first notification is a new incident, and so is a much larger one.
 */
export function withRelapses(findings: Finding[], { jobRuns }: TrackContext): Finding[] {
  const runsBetween = (a: RunRef, b: RunRef) => positionOf(jobRuns, b) - positionOf(jobRuns, a);
  const toldAt = new Map<Finding, RunRef>();
  return findings.map((finding, index) => {
    const earlier = findings.slice(0, index).findLast((other) => !other.isReturn && moveOf(other) === moveOf(finding));
    const pause = earlier?.recovery ? runsBetween(earlier.recovery.confirmedRun, finding.confirmedRun) : Infinity;
    if (!earlier || finding.isReturn || pause < 0 || pause > TUNING.relapseRuns) {
      return finding;
    }
    const origin = toldAt.get(earlier) ?? earlier.firstRun;
    // Its size when it was confirmed, since later runs must not move it to another incident.
    const size = isChange(finding) ? magnitudeOfChange({ ...finding, ...finding.growth[0] }) : 0;
    const isSameIncident =
      runsBetween(origin, finding.confirmedRun) <= TUNING.relapseLimit && !isClearlyLarger(size, magnitudeOf(earlier));
    toldAt.set(finding, isSameIncident ? origin : finding.firstRun);
    return { ...finding, relapse: { of: earlier.id, isSameIncident } };
  });
}
