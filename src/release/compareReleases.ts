/**
 * Compares two releases: each series' level at two points of history, and the incidents between them.
 *
 * Real series wander, so among hundreds many differ a little between any two months. A row is therefore better or worse
 * only where a change that was confirmed between the points explains it, or where the difference is large and passes a
 * rank test that is corrected for the number of rows.
 */
import { group, sort } from 'd3-array';
import { adjustPValues, compareSamples, SIGNIFICANCE } from '../analysis/compareSamples';
import { MIN_RUNS } from '../analysis/shifts/signal';
import { isLarge } from '../analysis/tracking/rankShift';
import { directionOf } from '../analysis/tracking/recovery';
import { assess } from '../incidents/assess';
import { importanceOfQuantity, sizeOfLevels } from '../incidents/decide/urgency';
import type { Incident, Member } from '../incidents/incident';
import { loadHistories, loadMetric, storedOrderOf } from '../incidents/load';
import { addCandidates } from '../incidents/suspects/candidates';
import { worseDirection } from '../incidents/track/context';
import { unjudgedJob, unjudgedSeries } from '../incidents/unjudged';
import { isChange, type Change, type Unjudged } from '../model/finding';
import { messageOf } from '../model/problems';
import type { Query } from '../model/query';
import type { Commit } from '../model/repository';
import { orderOf } from '../model/run';
import { fullKey, type SeriesRef } from '../model/series';
import { createContext, type Answer, type Engine, type QueryContext, type QueryScope } from '../series/engine';
import { hasResults } from '../series/selectRuns';
import { refOf, type Series } from '../series/series';
import { valuesAt } from './levelAt';
import { releasePoint, type ReleasePoint } from './points';

export interface ReleaseRow extends SeriesRef {
  before: number;
  after: number;
  /** As a fraction of `before`; null where that is zero. */
  delta: number | null;
  verdict: 'worse' | 'better' | 'different' | 'measurement' | 'same';
  /** Those in which the series moved between the two points. */
  incidents: string[];
  /** All of its history, and the positions of the last run at each point. */
  history: Series;
  lastRuns: [number, number];
}

export interface Release extends Answer {
  points: [ReleasePoint, ReleasePoint];
  /** The worst first. */
  rows: ReleaseRow[];
  incidents: Incident[];
  /** Oldest first. Empty unless both points are git refs. */
  commits: Commit[];
  unjudged: Unjudged[];
}

type Measured = Omit<ReleaseRow, 'verdict'> & { p: number; cause?: Change };

export async function compareReleases(
  engine: Engine,
  query: Query,
  names: string[],
  scope: QueryScope
): Promise<Release> {
  const context = createContext(scope);
  const { all, jobs } = await assess(engine, query, context);
  const histories = await loadHistories(engine, query, context, storedOrderOf(jobs));
  const allRuns = histories.flatMap(({ runs }) => runs);
  const [older, newer] = await Promise.all(names.map((name) => releasePoint(name, allRuns, engine.repository)));
  const membersOf = group(all.members, fullKey);
  const [measured, unjudged, between]: [Measured[], Unjudged[], Set<string>] = [[], [], new Set()];

  for (const { job, runs, plans } of histories) {
    const reporting = runs.filter(hasResults);
    const ends = await Promise.all([older, newer].map(async (point) => reporting[await point.lastRunIn(reporting)]));
    if (!ends[0] || !ends[1]) {
      unjudged.push(unjudgedJob(job.name, `it has no run near ${(ends[0] ? newer : older).name}`));
      continue;
    }
    if (ends[0] === ends[1]) {
      unjudged.push(unjudgedJob(job.name, `it has no run between ${older.name} and ${newer.name}`));
      continue;
    }
    const [from, to] = ends.map(orderOf).sort((a, b) => a - b);
    const isBetween = ({ firstRun, suspects }: Member) => orderOf(suspects.bad) > from && orderOf(firstRun) <= to;
    all.members.forEach((member) => member.job === job.name && isBetween(member) && between.add(member.incident));
    for (const plan of plans) {
      for (const series of await loadMetric(engine, plan, context)) {
        const members = membersOf.get(fullKey(series)) ?? [];
        const [first, last] = ends.map((run) => series.runs.findLastIndex((each) => orderOf(each) <= orderOf(run)));
        const changes = members.filter(isChange);
        const [before, after] = [valuesAt(series, changes, first, older), valuesAt(series, changes, last, newer)];
        if (before.length > 0 && after.length > 0) {
          measured.push({ ...compared(series, before, after, changes.filter(isBetween)), lastRuns: [first, last] });
        } else if (before.length + after.length >= MIN_RUNS) {
          unjudged.push(unjudgedSeries(series, `not measured at ${(before.length > 0 ? newer : older).name}`));
        }
      }
    }
  }
  const incidents = all.incidents.filter(({ id }) => between.has(id));
  await addCandidates(engine, incidents, jobs, context);
  const commits = await commitsBetween(older, newer, engine, context);
  const rows = withVerdicts(measured);
  return { points: [older, newer], rows, incidents, commits, unjudged, warnings: context.warnings() };
}

async function commitsBetween(older: ReleasePoint, newer: ReleasePoint, { repository }: Engine, context: QueryContext) {
  try {
    return repository && older.commit && newer.commit
      ? await repository.commitsBetween(older.commit, newer.commit)
      : [];
  } catch (error) {
    context.warn({ code: 'no-candidates', message: `The pull requests are not listed. ${messageOf(error)}` });
    return [];
  }
}

function compared(
  series: Series,
  before: number[],
  after: number[],
  changes: Array<Member<Change>>
): Omit<Measured, 'lastRuns'> {
  const { base, new: next, delta, p } = compareSamples(before, after);
  const stands = (change: Member<Change>) =>
    !change.isReturn &&
    directionOf(change) === Math.sign(next.center - base.center) &&
    Math.abs(next.center - base.center) >= Math.abs(change.after - change.before) / 2;
  return {
    ...refOf(series),
    before: base.center,
    after: next.center,
    delta,
    p,
    cause: changes.find(stands),
    incidents: [...new Set(changes.map(({ incident }) => incident))],
    history: series,
  };
}

const ORDER: Array<ReleaseRow['verdict']> = ['worse', 'measurement', 'different', 'better', 'same'];

function wayOf(row: Omit<ReleaseRow, 'verdict'>): ReleaseRow['verdict'] {
  const worse = worseDirection(row);
  return !worse ? 'different' : worse === directionOf(row) ? 'worse' : 'better';
}

function withVerdicts(measured: Measured[]): ReleaseRow[] {
  const ps = adjustPValues(measured.map(({ p }) => p));
  const rows = measured.map(({ p: _, cause, ...row }, index): ReleaseRow => {
    const differs = cause !== undefined || (ps[index] <= SIGNIFICANCE && isLarge(row));
    return { ...row, verdict: cause?.verdict === 'measurement' ? cause.verdict : differs ? wayOf(row) : 'same' };
  });
  return sort(
    rows,
    ({ verdict }) => ORDER.indexOf(verdict),
    importanceOfQuantity,
    (row) => -sizeOfLevels(row)
  );
}
