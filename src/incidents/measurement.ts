/**
 * Tells a changed measurement from a changed product. Most events in a real history are of the first kind: a query
 * broke or was mended, or the test grew. They need a person too, but are no slowdown.
 */
import { groups } from 'd3-array';
import { TUNING } from '../analysis/tuning';
import { isBroken, isChange, type Finding } from '../model/finding';
import { orderOf } from '../model/run';
import { dimensionOf } from '../model/units';

/** How many times the larger level is the smaller. A fall to zero is a standstill, and no change of scale. */
function factorOf(finding: Finding): number {
  const ratio = isChange(finding) ? finding.after / finding.before : NaN;
  return ratio > 0 && ratio < Infinity ? Math.max(ratio, 1 / ratio) : 1;
}

/** Many latencies that grow severalfold together are a catastrophe, where many counts that do are a larger test. */
const scalesWithTest = (finding: Finding) => !isChange(finding) || dimensionOf(finding.unit) === 'count';

/** Whether the findings that began in one run show that the test itself changed there. */
function showsTestChange(together: Finding[]): boolean {
  const signs = together.filter(
    (finding) => scalesWithTest(finding) && (!isChange(finding) || factorOf(finding) >= TUNING.rescaledFactor)
  );
  return signs.length >= TUNING.manySeries || together.some(isBroken);
}

/** Those of one job's findings that are changes of the measurement. */
export function measurementChanges(found: Finding[]): Finding[] {
  const testChanges = groups(found, ({ firstRun }) => orderOf(firstRun)).flatMap(([time, together]) =>
    showsTestChange(together) ? time : []
  );
  const isAtTestChange = ({ suspects: { good, bad }, onset }: Finding) =>
    onset.of !== 'drift' && testChanges.some((time) => orderOf(good) < time && time <= orderOf(bad));
  return found.filter(
    (finding) =>
      (scalesWithTest(finding) && isAtTestChange(finding)) ||
      (isChange(finding) ? factorOf(finding) >= TUNING.absurdFactor && !finding.sloAtRisk : finding.isBroken)
  );
}
