import { TUNING } from '../../analysis/tuning';
import type { Finding } from '../../model/finding';
import type { RunRef } from '../../model/run';
import { moveOf } from '../ids';
import { positionOf, type TrackContext } from './context';

/**
 * Marks the findings of one series that come back just after a recovery. A flapping cause is one incident, but only for
 * a while: a step that begins long after the first notification is a new incident.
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
    const isSameIncident = runsBetween(origin, finding.confirmedRun) <= TUNING.relapseLimit;
    toldAt.set(finding, isSameIncident ? origin : finding.firstRun);
    return { ...finding, relapse: { of: earlier.id, isSameIncident } };
  });
}
