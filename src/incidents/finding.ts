/** What changes and presences share. All of it is plain data, so that an index can store it. */
import type { AlertSpan } from '../analysis/lives/life';
import { labelValue } from '../model/labels';
import type { Run } from '../model/run';
import type { Settings } from '../model/settings';
import { commitRangeLink, linked } from '../series/links';
import { runLabels } from '../series/runLabels';
import { refOf, type Series, type SeriesRef } from '../series/series';

export const STATUSES = ['open', 'known', 'recovered', 'accepted', 'ignored'] as const;
export type Status = (typeof STATUSES)[number];

export type Verdict = 'regression' | 'improvement' | 'change';

export type RunRef = Pick<Run, 'id' | 'start' | 'end' | 'commit' | 'repo' | 'version' | 'link'>;

export function runRef(run: Run, settings: Settings): RunRef {
  const { id, start, end, commit, repo, version, link } = linked(run, settings);
  return { id, start, end, commit, repo, version, link };
}

export interface Difference {
  key: string;
  before: string | null;
  after: string | null;
}

export interface Finding extends SeriesRef {
  verdict: Verdict;
  status: Status;
  /** Set once findings are grouped. */
  incident?: string;
  /** It is only the way back from the series' finding before it, and belongs to that one's incident. */
  isReturn: boolean;
  previousRun: RunRef;
  firstRun: RunRef;
  confirmedRun: RunRef;
  confirmedRunsAgo: number;
  /** The first run back as it was. */
  recoveredRun?: RunRef;
  /** When it was last confirmed, grew or recovered, and how many runs ago. Absent while it alerts, or still climbs. */
  settled?: { time: number; runsAgo: number };
  /** When it alerted, oldest first. Only the last can lack `resolvedRun`, and is then firing. */
  alerts: Array<{ firedRun: RunRef; resolvedRun?: RunRef; reason?: AlertSpan['reason'] }>;
  /** The cause lies after `good`, up to `bad`. These reach past the previous and first runs where the edge is uncertain. */
  suspects: {
    good: RunRef;
    bad: RunRef;
    uncertain: boolean;
    /** Both tested one commit, so the cause is elsewhere: the toolchain, the test, the machines. */
    sameCommit: boolean;
    /** The commit range; absent where it is unknown or empty. */
    link?: string;
    differences: Difference[];
  };
  /** The times after and up to which it may share a cause with another finding. Wider than `suspects` for a faint one. */
  reach: [after: number, upTo: number];
}

export const isFiring = ({ alerts }: Pick<Finding, 'alerts'>) => alerts.some(({ resolvedRun }) => !resolvedRun);

/** A finding's story, in positions of its series. */
export interface Story extends Pick<Finding, 'verdict' | 'status' | 'isReturn'> {
  previous: number;
  first: number;
  confirmed: number;
  good: number;
  bad: number;
  /** Runs by which its edge may be off beyond `good` and `bad`. */
  slack: { earlier: number; later: number };
  recovered?: number;
  settled?: number;
  spans: AlertSpan[];
}

/** `runsAgo` counts the job's runs after one, those without results too. */
export function toFinding(series: Series, story: Story, settings: Settings, runsAgo: (run: Run) => number): Finding {
  const { runs } = series;
  const { verdict, status, isReturn, slack, recovered, settled } = story;
  const runAt = (position: number) => runRef(runs[position], settings);
  const [good, bad] = [runAt(story.good), runAt(story.bad)];
  const sameCommit = good.commit !== undefined && good.commit === bad.commit;
  return {
    ...{ ...refOf(series), verdict, status, isReturn },
    previousRun: runAt(story.previous),
    firstRun: runAt(story.first),
    confirmedRun: runAt(story.confirmed),
    confirmedRunsAgo: runsAgo(runs[story.confirmed]),
    recoveredRun: recovered === undefined ? undefined : runAt(recovered),
    settled: settled === undefined ? undefined : { time: runs[settled].start, runsAgo: runsAgo(runs[settled]) },
    alerts: story.spans.map(({ fired, resolved, reason }) => ({
      firedRun: runAt(fired),
      resolvedRun: resolved === undefined ? undefined : runAt(resolved),
      reason,
    })),
    suspects: {
      good,
      bad,
      uncertain: story.good !== story.previous || story.bad !== story.first,
      sameCommit,
      link: sameCommit ? undefined : commitRangeLink(good, bad, settings),
      differences: differencesBetween(runs, story.good, story.bad),
    },
    // Runs that record one start are still a moment apart.
    reach: [
      Math.min(runs[Math.max(0, story.good - slack.earlier)].start, bad.start - 1),
      runs[Math.min(runs.length - 1, story.bad + slack.later)].start,
    ],
  };
}

/** Runs on each side that show whether a key is always changing. */
const NEIGHBOURS = 10;

/** What else the two runs record differently. A key that changes with most runs, or with the commit, explains nothing. */
function differencesBetween(runs: Run[], good: number, bad: number): Difference[] {
  const [before, after] = [runLabels(runs[good]), runLabels(runs[bad])];
  const commits = [runs[good], runs[bad]].flatMap(({ commit }) => commit?.slice(0, 7) ?? []);
  const keys = [...new Set([before, after].flatMap(Object.keys))].filter((key) => {
    const values = [labelValue(before, key), labelValue(after, key)];
    return values[0] !== values[1] && !commits.some((commit) => values.join().includes(commit));
  });
  const nearby = runs.slice(Math.max(0, good - NEIGHBOURS), bad + NEIGHBOURS).map(runLabels);
  const changesOf = (key: string) =>
    nearby.filter((labels, index) => index > 0 && labelValue(labels, key) !== labelValue(nearby[index - 1], key))
      .length;
  const differences = keys
    .filter((key) => key !== 'id' && key !== 'result' && changesOf(key) <= (nearby.length - 1) / 2)
    .map((key) => ({ key, before: labelValue(before, key) || null, after: labelValue(after, key) || null }));
  // A version is often recorded under several keys. Two flags that flip alike are two.
  const factOf = ({ key, ...sides }: Difference) =>
    /\d\.\d+\.\d/.test(sides.after ?? '') ? JSON.stringify(sides) : key;
  return [...new Map(differences.map((each) => [factOf(each), each])).values()];
}
