import type { Decision } from '../model/decision';
import type { Difference, Finding, Verdict } from '../model/finding';
import type { Candidate, CommitRange, NextCommit } from '../model/repository';

/** The most urgent first. */
export const STATUSES = ['open', 'known', 'recovered', 'accepted', 'ignored'] as const;
export type Status = (typeof STATUSES)[number];

/** A finding once it has been grouped and decided. Tables, annotations, gates, reports and alerts are views of it. */
export type Member<F extends Finding = Finding> = F & {
  status: Status;
  /** The id of its incident. A return belongs to the incident that it ends. */
  incident: string;
  /** Its job is retired. */
  isRetired?: boolean;
  /** The decision that is about it, which no longer holds where its status is `open`. */
  decision?: Decision;
};

/** The findings that one cause explains. It is what a person is told about, once. */
export interface Incident {
  id: string;
  status: Status;
  /** The summary says what happened, and the title adds in which jobs. */
  summary: string;
  title: string;
  verdict: Verdict;
  jobs: string[];
  /** The first is the headline, which gives the title its figures and has the first chart. */
  members: Member[];
  /** A series that relapsed is a member twice, and counts once. */
  seriesCount: number;
  /** The members of its first appearance. The rest came with a relapse. */
  original: Member[];
  /** The start of its first bad run: for a drift, where the climb began. */
  since: number;
  /** What the ranges of its members share. */
  range: CommitRange;
  /** Likeliest first. Empty without a repository. */
  candidates: Candidate[];
  next?: NextCommit;
  /** The earlier incident that it takes back. */
  undoes?: { id: string; since: number };
  /** All its jobs are retired. It then comes last, and fails no gate. */
  isRetired: boolean;
  differences: Array<Difference & { job: string }>;
  sloAtRisk?: string;
  decision?: Decision;
  /** It was decided, and has got worse since. */
  reopened: boolean;
  /** Its notification has been sent, and has not yet resolved. */
  firing: boolean;
}

/** Nobody has decided about it, it is no improvement, and its job still runs. This is what trips a gate, and turns a tile red. */
export const isOpen = ({ status, verdict, isRetired }: Pick<Member, 'status' | 'verdict' | 'isRetired'>) =>
  status === 'open' && verdict !== 'improvement' && !isRetired;

/** It is open, or someone is on it. It is shown however old it is. */
export const isUnresolved = ({ status, verdict }: Pick<Incident, 'status' | 'verdict'>) =>
  (status === 'open' || status === 'known') && verdict !== 'improvement';
