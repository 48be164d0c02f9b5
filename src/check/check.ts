/**
 * Judges new results by a job's own history, and gives one verdict for all of them.
 *
 * It chooses the runs of each side, pairs their series, and tests each pair as `analysis/thresholds.ts` explains. SLOs
 * and people's decisions then overrule the statistics. One row that is worse fails the check. Without one, it passes
 * only if nothing is left to settle: no result is missing, no run failed, and a doubling would have been seen.
 */
import { sort } from 'd3-array';
import { unjudgedSeries } from '../incidents/unjudged';
import type { Difference, Unjudged } from '../model/finding';
import { labelValue } from '../model/labels';
import { parseTime } from '../model/parseTime';
import type { Query, Side } from '../model/query';
import type { Run, RunRef } from '../model/run';
import { createContext, type Answer, type Engine, type QueryScope } from '../series/engine';
import type { Job } from '../series/jobs';
import { runRef } from '../series/links';
import type { ProfileComparison } from '../series/runProfiles';
import { withBreaches } from './breaches';
import { chooseBaseJob } from './chooseBase';
import { chooseNewRuns } from './chooseRuns';
import { compareNewProfiles } from './compareNewProfiles';
import { withDecisions } from './decided';
import { loadPairs } from './loadPairs';
import { rowsOf, type CheckRow } from './rows';
import { seriesToTest } from './seriesToTest';
import { whatWouldSettle } from './settle';

/** The default number of base runs. Older runs show only rare spikes and gaps, and cost reads. */
const BASE_RUNS = 100;

export interface Check extends Answer {
  verdict: 'pass' | 'fail' | 'undecided';
  job: string;
  /** The worst first. */
  rows: CheckRow[];
  /** What would settle an undecided check. */
  settle: string[];
  /** The rows that are too noisy, and the series that have no row. */
  unjudged: Unjudged[];
  /** What else the new runs record differently from all recent base runs. It may be the cause. */
  differences: Difference[];
  /** The new runs' profiles beside the base's, if the check failed. */
  profiles: ProfileComparison[];
  baseRuns: RunRef[];
  newRuns: RunRef[];
}

/**
 * The query selects the base, and its comparison's new side the new runs. Where `newEngines` give no other sources,
 * those are the job's own: its newest that has finished, unless that side says otherwise.
 */
export async function checkRuns(
  engine: Engine,
  query: Query,
  scope: QueryScope,
  newEngines?: Engine[]
): Promise<Check> {
  // A panel's range says where to look for the new runs, and their history lies before it.
  const context = createContext(newEngines ? scope : { ...scope, from: undefined });
  const side = query.comparison.new;
  const ofNew = createContext({
    ...scope,
    from: side.from ? parseTime(side.from, 'start') : newEngines ? undefined : scope.from,
    to: side.to ? parseTime(side.to, 'end') : newEngines ? undefined : scope.to,
  });
  const base = await chooseBaseJob(engine, query.jobs, newEngines ?? [], context);
  const chosen = newEngines ? side : ownRuns(side, base.job);
  const news = (
    await Promise.all((newEngines ?? [base.engine]).map((each) => chooseNewRuns(each, chosen, base.job, ofNew)))
  ).flat();
  const newRuns = news.flatMap(({ runs }) => runs);
  const baseQuery = { ...query, runs: { ...query.runs, last: query.runs.last ?? BASE_RUNS } };
  const sides = await loadPairs(base, baseQuery, news, context, ofNew);

  const tested = rowsOf(seriesToTest(sides.pairs, engine, query.detection));
  const all = await withDecisions(engine, withBreaches(tested, sides, engine.settings, context), sides);
  const rows = worstFirst(all.filter((row) => !('unjudged' in row.series.standing) || row.slo));
  const isFailed = rows.some(({ verdict }) => verdict === 'worse');
  const settle = isFailed ? [] : whatWouldSettle(rows, sides.baseRuns, newRuns, ofNew.warnings());
  const alike = sides.pairs.at(0)?.base.runs ?? [];
  const profiles = isFailed ? await compareNewProfiles(base.engine, alike, news, context) : [];
  const refs = (runs: Run[]) => runs.map((run) => runRef(run, engine.settings));
  return {
    verdict: isFailed ? 'fail' : settle.length > 0 ? 'undecided' : 'pass',
    job: base.job.name,
    rows,
    settle,
    unjudged: all.flatMap(whyUnjudged),
    differences: differencesOf(alike, newRuns),
    profiles,
    baseRuns: refs(sides.baseRuns),
    newRuns: refs(newRuns),
    warnings: [...ofNew.warnings(), ...context.warnings()],
  };
}

function ownRuns(side: Side, job: Job): Side {
  const jobs = side.jobs.length > 0 ? side.jobs : [job.name];
  return side.filters.length > 0
    ? { ...side, jobs }
    : { ...side, jobs, last: side.last ?? 1, filters: [{ label: 'result', operator: '!=', values: ['running'] }] };
}

function whyUnjudged(row: CheckRow): Unjudged | [] {
  const { standing } = row.series;
  if (row.verdict === 'too-noisy') {
    return unjudgedSeries(row, row.isRegular ? 'too noisy to show a doubling' : 'in too few base runs');
  }
  return 'unjudged' in standing && !row.slo ? unjudgedSeries(row, standing.unjudged) : [];
}

const RECENT_RUNS = 10;
/** Keys of metadata that are expected to differ between a pull request's run and the base's. */
const OF_THE_CHANGE = /commit|revision|version|^(repos|pull|branch)\b/;

function differencesOf(baseRuns: Run[], newRuns: Run[]): Difference[] {
  const recent = baseRuns.slice(-RECENT_RUNS);
  const agreed = (runs: Run[], key: string) => {
    const values = new Set(runs.map(({ metadata }) => labelValue(metadata, key)));
    return values.size === 1 ? [...values][0] : '';
  };
  return Object.keys(recent.at(-1)?.metadata ?? {}).flatMap((key) => {
    const [before, after] = [agreed(recent, key), agreed(newRuns, key)];
    return before && after && before !== after && !OF_THE_CHANGE.test(key) ? { key, before, after } : [];
  });
}

const ORDER: Array<CheckRow['verdict']> = ['worse', 'undecided', 'better', 'too-noisy', 'same'];

/** Of those that are the same, the nearest to its threshold comes first. */
function worstFirst(rows: CheckRow[]): CheckRow[] {
  const sizeOf = ({ verdict, delta, detectable }: CheckRow) =>
    verdict === 'same' ? (delta ?? 0) / (detectable ?? Infinity) : Math.abs(Math.log1p(delta ?? 0));
  return sort(
    rows,
    ({ verdict }) => ORDER.indexOf(verdict),
    ({ slo }) => !slo,
    (row) => -sizeOf(row) || 0
  );
}
