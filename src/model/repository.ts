/** The repository whose commits the runs tested. */
import type { RunRef } from './run';

/** A commit of the first-parent history. For a merge, the title, paths and diff are its pull request's. */
export interface Commit {
  commit: string;
  pr: number | null;
  title: string;
  paths: string[];
  /** The lines that it adds and removes, as far as they were read. */
  diff: string;
  /** By path, the functions that it changes, as `Name` or `Type.Name`. */
  functions?: Map<string, string[]>;
}

/** A commit in an incident's range, with the reason for its rank. It is a guess, and no culprit. */
export interface Candidate extends Pick<Commit, 'commit' | 'pr' | 'title'> {
  why: string;
  link?: string;
  /** What `explain` ranks it by, also where there is no clone. */
  touches?: Array<{ path: string; functions: string[] }>;
}

export const withoutTouches = ({ touches: _, ...candidate }: Candidate) => candidate;

/** A cause lies after `good`, up to `bad`. The two runs may be of different jobs. */
export interface CommitRange {
  good: RunRef;
  bad: RunRef;
  afterCommit?: string;
  upToCommit?: string;
  /** The runs record no commit, so these are the ones that were newest when they started. */
  inferred: boolean;
  link?: string;
}

/** The commit that is most worth a run, to narrow a range. */
export interface NextCommit {
  commit: string;
  /** The most runs that the search will take, this one included, if each is clear. */
  runsLeft: number;
  /** It has been run, and the result could be at either level. */
  isRepeat: boolean;
}

export interface Ancestry {
  /** The full id of each commit that was asked for, of those that the clone has. */
  ids: Map<string, string>;
  /** Those commits and their ancestors, each before its parents. */
  graph: Array<{ commit: string; parents: string[] }>;
}

/** Where a ref leaves the first-parent history of `HEAD`, which is what periodic jobs test. */
export interface BranchPoint {
  commit: string;
  /** When the next commit landed there; now, if none has. */
  until: number;
}

export interface ReleaseTag {
  name: string;
  /** When it left that history. */
  time: number;
}

export interface Repository {
  /** As `owner/name`, where the clone came from GitHub. */
  name?: string;
  /** When its newest commit was made. */
  endsAt: number;
  /** The newest commit of the first-parent history at that time. Throws where the clone ends too early to know. */
  commitAt(time: number): Promise<string>;
  /** Oldest first. */
  commitsBetween(after: string, upTo: string): Promise<Commit[]>;
  countBetween(after: string, upTo: string): Promise<number>;
  /** Nothing where the clone has no such ref. */
  branchPoint(ref: string): Promise<BranchPoint | undefined>;
  /** The newest so many tags of minor releases, such as `v1.4.0`. */
  releaseTags(most: number): Promise<ReleaseTag[]>;
  ancestry(commits: string[]): Promise<Ancestry>;
}
