/** From positions in a series to what a finding says of its runs. Changes and presences share this. */
import type { Shift } from '../../analysis/detectShifts';
import type { Recovery } from '../../analysis/tracking/recovery';
import { TUNING } from '../../analysis/tuning';
import type { Change, Difference, Finding, Presence } from '../../model/finding';
import { labelValue } from '../../model/labels';
import { orderOf, STATED_LIMIT, type Run } from '../../model/run';
import type { Settings } from '../../model/settings';
import { commitRangeLink, runRef } from '../../series/links';
import { runLabels } from '../../series/runLabels';
import { refOf } from '../../series/series';
import { idOf } from '../ids';
import type { LoadedSeries } from '../load';
import type { TrackContext } from './context';

export type Edge = Pick<Shift, 'previous' | 'first' | 'earliest' | 'latest'>;

export interface Positions extends Edge {
  confirmed: number;
  /** The runs after and up to which its cause may lie, as it looked when it was confirmed. */
  onset: [after: number, upTo: number];
  onsetOf: Finding['onset']['of'];
  recovery?: Recovery;
}

type Placed = Omit<Presence, 'kind' | 'isBroken' | 'verdict' | 'isReturn'>;

export function place(
  series: LoadedSeries,
  move: Pick<Change, 'before' | 'after'> | Pick<Presence, 'kind'>,
  { previous, first, earliest, latest, confirmed, onset, onsetOf, recovery }: Positions,
  { settings }: TrackContext
): Placed {
  const { runs, values, parts } = series;
  const runAt = (position: number) => runRef(runs[position], settings);
  const lastGood = earliest === first ? previous : values.findLastIndex((value, at) => at < earliest && value !== null);
  const [good, bad] = [runAt(Math.max(0, lastGood)), runAt(latest)];
  const between = runs.slice(lastGood + 1, latest).filter((_, at) => values[lastGood + 1 + at] !== null);
  const sameCommit = good.commit !== undefined && good.commit === bad.commit;
  const [after, upTo] = onset.map((at) => orderOf(runs[Math.max(0, Math.min(runs.length - 1, at))]));
  return {
    ...refOf(series),
    id: idOf({ ...refOf(series), ...move }, runs[confirmed]),
    previousRun: runAt(previous),
    firstRun: runAt(first),
    confirmedRun: runAt(confirmed),
    // Runs that record one start are still a moment apart.
    onset: { after: Math.min(after, upTo - 1), upTo, of: onsetOf },
    recovery: recoveryAt(series, recovery, settings),
    suspects: {
      good,
      bad,
      uncertain: earliest !== first || latest !== first,
      unsure: onsetOf === 'drift' ? [] : [...new Set(between.flatMap(({ commit }) => commit || []))],
      sameCommit,
      link: sameCommit ? undefined : commitRangeLink(good, bad, settings),
      differences: differencesBetween(runs, Math.max(0, lastGood), latest),
    },
    parts,
    priority: series.watch?.priority,
    lastEvent: { time: runs[confirmed].start, runsAgo: 0 },
  };
}

export function recoveryAt({ runs }: LoadedSeries, recovery: Recovery | undefined, settings: Settings) {
  const runAt = (position: number) => runRef(runs[position], settings);
  return recovery && { firstRun: runAt(recovery.first), confirmedRun: runAt(recovery.confirmed) };
}

/** Where the cause of a step may lie: around its edge, by `slack` more runs, and never far from its first run. */
export function aroundEdge({ previous, first, earliest, latest }: Edge, slack = 0): Positions['onset'] {
  const after = Math.min(previous, earliest - 1) - slack;
  return [Math.max(after, first - TUNING.widestOnset), Math.min(latest + slack, first + TUNING.widestOnset)];
}

/** What else the two runs record differently. A key that changes with most runs, or with the commit, explains nothing. */
function differencesBetween(runs: Run[], good: number, bad: number): Difference[] {
  const [before, after] = [runLabels(runs[good]), runLabels(runs[bad])];
  const commits = [runs[good], runs[bad]].flatMap(({ commit }) => commit?.slice(0, 7) ?? []);
  const keys = [...new Set([before, after].flatMap(Object.keys))].filter((key) => {
    const values = [labelValue(before, key), labelValue(after, key)];
    const isOfTheRun =
      key === 'id' ||
      key === 'result' ||
      key.startsWith(STATED_LIMIT) ||
      commits.some((commit) => values.join().includes(commit));
    return values[0] !== values[1] && !isOfTheRun;
  });
  const nearby =
    keys.length > 0
      ? runs.slice(Math.max(0, good - TUNING.metadataRuns), bad + TUNING.metadataRuns).map(runLabels)
      : [];
  const changesOf = (key: string) =>
    nearby.filter((labels, index) => index > 0 && labelValue(labels, key) !== labelValue(nearby[index - 1], key))
      .length;
  const differences = keys
    .filter((key) => changesOf(key) <= (nearby.length - 1) / 2)
    .map((key) => ({ key, before: labelValue(before, key) || null, after: labelValue(after, key) || null }));
  // A version is often recorded under several keys. Two flags that flip alike are two.
  const factOf = ({ key, ...sides }: Difference) =>
    /\d\.\d+\.\d/.test(sides.after ?? '') ? JSON.stringify(sides) : key;
  return [...new Map(differences.map((each) => [factOf(each), each])).values()];
}
