import { alertSpans } from '../analysis/lives/life';
import { presenceShifts, type PresenceShift } from '../analysis/presence';
import type { Watch } from '../model/watches';
import type { Series } from '../series/series';
import type { Finding, Story } from './finding';

/** A series that began, or stopped, to be reported. */
export interface Presence extends Finding {
  kind: PresenceShift['kind'];
}

/** A series that was there for fewer runs is not missed when it goes. More would hide the loss of a young one. */
const SETTLED_RUNS = 10;

/** For each of one metric's series. A run that failed may have stopped before it measured one, and so tells nothing. */
export function findPresences(all: Series[], excludedOf: (index: number) => string[]): PresenceShift[][] {
  const tells = (all.at(0)?.runs ?? []).map(({ result }) => result === 'success' || result === 'unknown');
  return presenceShifts(
    all.map(({ values, runs }, index) =>
      values.map((value, run) =>
        value !== null ? true : tells[run] && !excludedOf(index).includes(runs[run].id) ? false : undefined
      )
    )
  );
}

export function describePresences(
  shifts: PresenceShift[],
  runCount: number,
  watch: Watch | undefined,
  isAccepted: (first: number) => boolean
) {
  let wasReturn = true;
  return shifts.map((shift, index): { story: Story; kind: Presence['kind'] } => {
    const { kind, previous, first, confirmed } = shift;
    const [earlier, recovery] = [shifts[index - 1], shifts.at(index + 1)];
    const isReturn = !wasReturn && (kind === 'appeared' || first - earlier.first < SETTLED_RUNS);
    wasReturn = isReturn;
    const status = isReturn || recovery ? 'recovered' : isAccepted(first) ? 'accepted' : 'open';
    const sightings = [{ run: confirmed, size: 1, growing: false }];
    const alerts = watch?.presences.includes(kind) && !isReturn && !isAccepted(first);
    const spans = watch && alerts ? alertSpans({ sightings, recovery }, runCount, watch.maxAgeRuns) : [];
    const settled = spans.some(({ reason }) => !reason) ? undefined : (recovery?.confirmed ?? confirmed);
    const edge = { previous, first, confirmed, good: previous, bad: first, slack: { earlier: 0, later: 0 } };
    return {
      kind,
      story: { ...edge, verdict: 'change', status, isReturn, recovered: recovery?.first, settled, spans },
    };
  });
}
