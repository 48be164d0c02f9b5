/** What is found in a job's history. All of it is plain data, so that an index can store it. */
import type { Activity } from './activity';
import type { Warning } from './problems';
import type { Candidate, CommitRange, NextCommit } from './repository';
import type { RunRef } from './run';
import type { Selectable } from './selector';
import type { SeriesRef } from './series';

/** `change` has no known direction. `measurement` is a change of the test, and not of the product. */
export type Verdict = 'regression' | 'improvement' | 'change' | 'measurement';

/** Something that two runs record differently, such as a node image. */
export interface Difference {
  key: string;
  before: string | null;
  after: string | null;
}

/** What was known of a finding when it was confirmed. It never changes, and grouping rests on it alone. */
export interface Confirmation {
  id: string;
  confirmedRun: RunRef;
  /** The stretch of history in which its cause may lie. Drifts share a cause only with drifts. */
  onset: { after: number; upTo: number; of: 'clear step' | 'faint step' | 'drift' };
}

interface FindingBase extends SeriesRef, Confirmation {
  verdict: Verdict;
  previousRun: RunRef;
  firstRun: RunRef;
  /** The first run back as it was, and the run that made this certain. */
  recovery?: { firstRun: RunRef; confirmedRun: RunRef };
  /** The id of the series' earlier finding that this one takes back. */
  undoes?: string;
  /** It only ends that finding, and so opens no incident. */
  isReturn: boolean;
  /** The id of a finding that recovered just before it, and whether the two are close enough to be told as one. */
  relapse?: { of: string; isSameIncident: boolean };
  /** The cause lies after `good`, up to `bad`. These reach past the previous and first runs where the edge is uncertain. */
  suspects: {
    good: RunRef;
    bad: RunRef;
    uncertain: boolean;
    /** The commits of the runs between the two, which may be at either level. */
    unsure: string[];
    /** Both tested one commit, so the cause is elsewhere: the toolchain, the test, the machines. */
    sameCommit: boolean;
    /** The commit range; absent where it is unknown or empty. */
    link?: string;
    differences: Difference[];
  };
  /** The series that "group by" folded into this one. Selectors apply to those. */
  parts?: Selectable[];
  /** What its watch says. */
  priority?: 'high' | 'low';
  /** Absent where no watch alerts on it. Without a `resolvedRun` it is firing. */
  alert?: { firedRun: RunRef; resolvedRun?: RunRef; reason?: 'recovered' | 'aged-out' };
  /** When it was confirmed, last climbed or recovered, and how many of the job's runs have come since. */
  lastEvent: { time: number; runsAgo: number };
}

/** A lasting step or drift of one series. */
export interface Change extends FindingBase {
  shape: 'step' | 'drift';
  before: number;
  after: number;
  /** The size, as a fraction of `before`; null where that is zero. */
  delta: number | null;
  /** Its new level when it was confirmed, and whenever it was found larger. */
  growth: Array<{ time: number; after: number; isClimbing: boolean }>;
  /** The standard deviation of the series around it. */
  noise: number;
  /** The SLO that it breaches, or that one more change like it would. */
  sloAtRisk?: string;
  /** Where only a few of the series' members moved, how many. */
  few?: { moved: number; of: number };
  /** The limit that the results themselves state for the series. */
  statedLimit?: number;
  /** The commits between which a search for the first bad one began, and how many it has run. */
  bisection?: { after: string; upTo: string; probes: number };
}

/** A series that began, or stopped, to be reported. */
export interface Presence extends FindingBase {
  kind: 'appeared' | 'vanished';
  /** Where it is missing, it is reported with broken values. */
  isBroken: boolean;
}

export type Finding = Change | Presence;

export const isChange = <F extends Finding>(finding: F): finding is F & Change => 'shape' in finding;

/** A series that has entered a broken state. */
export const isBroken = (finding: Finding) => !isChange(finding) && finding.isBroken && finding.kind === 'vanished';

export const isFiring = ({ alert }: Finding) => alert !== undefined && !alert.resolvedRun;

/** `series` is its stat and labels. Where a whole job could not be judged, that and `metric` are empty. */
export interface Unjudged {
  job: string;
  metric: string;
  series: string;
  reason: string;
}

/** Raise it with any change to what is found or how it is stored, so that stored findings are worked out anew. */
export const FINDINGS_VERSION = 4;

export interface JobFindings {
  version: typeof FINDINGS_VERSION;
  /** An alias, where it has one, and its names in the source. */
  job: string;
  sourceJobs: string[];
  /** The settings that decided what was found, by their keys. */
  judgedBy: Record<string, unknown>;
  found: Finding[];
  unjudged: Unjudged[];
  /** How many series are still reported, how many of those were judged, and how many can alert. */
  counts: { selected: number; judged: number; watched: number };
  /** When its first and its latest run started. Absent where it has no run. */
  span?: { oldest: number; newest: number };
  activity?: Activity;
  /** By id, the `orderedAt` of each run that ancestry puts before its start. Absent where no clone has been asked. */
  lateRuns?: Record<string, number>;
  /** By id, the place in history of each run that the `accepted` setting names. */
  acceptedRuns: Record<string, number>;
  /** For a reader of stored findings, who does not open the runs. */
  warnings?: Warning[];
  /** What `index --repo` found for the job's incidents. */
  candidates?: StoredCandidates[];
}

export interface StoredCandidates {
  range: CommitRange;
  candidates: Candidate[];
  next?: NextCommit;
  /** Whether `candidates` is the whole range. */
  isWhole: boolean;
}
