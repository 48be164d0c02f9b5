/**
 * Group: which findings one cause explains. It knows nothing of decisions or views.
 *
 * Findings are taken in the order in which they were confirmed, and each is placed by what was known then. It joins an
 * incident where its onset overlaps what the onsets of all the members share, and where it is in one of their jobs or
 * is the same thing moving the same way. Otherwise it opens one. Later runs thus add members, and never move one, and
 * an incident's first member, which gives it its id, stays its first.
 */
import { sort } from 'd3-array';
import { isChange, type Finding } from '../model/finding';
import { NODE_GROUP } from '../model/labels';
import { fullKey } from '../model/series';
import { moveOf } from './ids';

export interface Group<F extends Finding = Finding> {
  id: string;
  /** In the order of their confirmation. */
  members: F[];
  /** Those of its first appearance, which say when it began. The rest came with a relapse. */
  original: F[];
}

interface Cluster<F extends Finding> extends Group<F> {
  onset: Finding['onset'];
  jobs: Set<string>;
  subjects: Set<string>;
  series: Set<string>;
}

/** A key that is the same for one measurement moving one way in one repository, whatever its stat, node group or test. */
export function measurementOf(finding: Finding): string {
  const { [NODE_GROUP]: _, ...labels } = finding.labels;
  return JSON.stringify([finding.metric.split('_')[0], labels, moveOf(finding), finding.firstRun.repo]);
}

export function groupFindings<F extends Finding>(findings: F[]): Array<Group<F>> {
  const clusters = new Set<Cluster<F>>();
  const clusterWith = (id: string) => [...clusters].findLast(({ members }) => members.some((each) => each.id === id));
  const inOrder = sort(
    findings,
    // A run's results are known once it has ended, so a slow run that began earlier renames nothing.
    ({ confirmedRun }) => confirmedRun.end ?? confirmedRun.start,
    ({ relapse }) => relapse !== undefined,
    // The narrowest onset dates the cause best.
    ({ onset }) => onset.upTo - onset.after,
    ({ id }) => id
  );
  for (const finding of inOrder) {
    const own = clusterOf(finding);
    const matches = [...clusters].filter((cluster) => mayShareCause(cluster, own));
    const match = matches.find(({ subjects }) => intersect(subjects, own.subjects)) ?? matches.at(0);
    const { relapse } = finding;
    if (match) {
      merge(match, own);
      // A finding may bridge incidents that had nothing in common. The older keeps its id, and either id finds it.
      const older = matches.slice(0, matches.indexOf(match)).find((each) => mayShareCause(each, match));
      const newer = older ? match : matches.find((each) => each !== match && mayShareCause(match, each));
      if (newer) {
        merge(older ?? match, newer);
        clusters.delete(newer);
      }
    } else if (relapse?.isSameIncident && clusterWith(relapse.of)) {
      clusterWith(relapse.of)?.members.push(finding);
    } else {
      clusters.add(own);
    }
  }
  return [...clusters].map(({ id, members, original }) => ({ id, members, original }));
}

function clusterOf<F extends Finding>(finding: F): Cluster<F> {
  const { id, job, onset } = finding;
  return {
    id,
    members: [finding],
    original: [finding],
    onset,
    jobs: new Set([job]),
    subjects: new Set([measurementOf(finding)]),
    series: new Set([fullKey(finding) + isChange(finding)]),
  };
}

/**
 * A wrong merge is worse than a missed one. A clear step therefore stays apart until the incident's first job shows it
 * too: it may have come with a later commit, or with one job's new image.
 */
function mayShareCause<F extends Finding>(a: Cluster<F>, b: Cluster<F>): boolean {
  const isAlongside = b.onset.of !== 'clear step' || b.jobs.has(a.members[0].job);
  return mayBeOne(a, b) && (intersect(a.subjects, b.subjects) || (isAlongside && intersect(a.jobs, b.jobs)));
}

/** A series that moves again has a new cause, however soon. */
function mayBeOne<F extends Finding>(a: Cluster<F>, b: Cluster<F>): boolean {
  const { after, upTo } = sharedOnset(a, b);
  return after < upTo && (a.onset.of === 'drift') === (b.onset.of === 'drift') && !intersect(a.series, b.series);
}

function sharedOnset({ onset: a }: Pick<Finding, 'onset'>, { onset: b }: Pick<Finding, 'onset'>): Finding['onset'] {
  return { ...a, after: Math.max(a.after, b.after), upTo: Math.min(a.upTo, b.upTo) };
}

function intersect(a: Set<string>, b: Set<string>): boolean {
  return a.size < b.size ? intersect(b, a) : [...b].some((each) => a.has(each));
}

function merge<F extends Finding>(older: Cluster<F>, newer: Cluster<F>): void {
  older.onset = sharedOnset(older, newer);
  newer.members.forEach((member) => older.members.push(member));
  newer.original.forEach((member) => older.original.push(member));
  (['jobs', 'subjects', 'series'] as const).forEach((key) => newer[key].forEach((each) => older[key].add(each)));
}
