/** Judges new results by what a job's own history says is normal, and gives one verdict for all of them. */
import { min, sort } from 'd3-array';
import { runRef, type Difference, type RunRef } from '../incidents/finding';
import { decisionsOf, judge } from '../incidents/judge';
import { unjudgedSeries, type Unjudged } from '../incidents/track';
import { formatLabels, labelValue } from '../model/labels';
import { parseTime } from '../model/parseTime';
import type { Warning } from '../model/problems';
import type { Query } from '../model/query';
import type { Run } from '../model/run';
import { listSome } from '../model/suggest';
import { createContext, type Answer, type Engine, type QueryScope } from '../series/engine';
import { chooseBaseJob, chooseNewRuns } from './chooseRuns';
import { loadPairs, type Sides } from './loadPairs';
import { rowsOf, withDecisions, type CheckRow } from './rows';
import { entriesOf } from './trials';

/** Unless the query says otherwise. More would hold on to old tails, and cost reads. */
const BASE_RUNS = 100;

export interface Check extends Answer {
  verdict: 'pass' | 'fail' | 'undecided';
  job: string;
  /** The worst first. */
  rows: CheckRow[];
  /** What would settle an undecided check. */
  settle: string[];
  unjudged: Unjudged[];
  /** What else the new runs record differently from all recent base runs. It may be the cause. */
  differences: Difference[];
  baseRuns: RunRef[];
  newRuns: RunRef[];
}

/**
 * The query selects the base, and its comparison's new side the new runs. Where `newEngines` give no other sources,
 * those are the job's own: its newest, unless that side says otherwise.
 */
export async function checkRuns(
  engine: Engine,
  query: Query,
  scope: QueryScope,
  newEngines?: Engine[]
): Promise<Check> {
  const context = createContext(scope);
  const job = await chooseBaseJob(engine, query.jobs, newEngines ?? [], context);
  const side = query.comparison.new;
  const own = { ...side, jobs: side.jobs.length > 0 ? side.jobs : [job.name] };
  const chosen = newEngines ? side : { ...own, last: side.last ?? (side.filters.length > 0 ? undefined : 1) };
  const ofNew = createContext({
    ...scope,
    from: side.from ? parseTime(side.from, 'start') : newEngines ? undefined : scope.from,
    to: side.to ? parseTime(side.to, 'end') : newEngines ? undefined : scope.to,
  });
  const news = (
    await Promise.all((newEngines ?? [engine]).map((each) => chooseNewRuns(each, chosen, job, ofNew)))
  ).flat();
  const baseQuery = { ...query, runs: { ...query.runs, last: query.runs.last ?? BASE_RUNS } };
  // A panel's range says where to look for the new runs, and their history lies before it.
  const sides = await loadPairs(
    engine,
    baseQuery,
    job,
    news,
    newEngines ? context : { ...context, from: undefined },
    ofNew
  );
  const entries = entriesOf(sides.pairs, engine, query.detection);
  const rows = worstFirst(await decided(engine, rowsOf(entries, sides.pairs, engine.settings, context), sides));
  const settle = whatWouldSettle(rows, sides.baseRuns, ofNew.warnings());
  const refs = (runs: Run[]) => runs.map((run) => runRef(run, engine.settings));
  const newRuns = news.flatMap(({ runs }) => runs);
  const hasRow = new Set(rows.map(({ entry }) => entry));
  const isFailed = rows.some(({ verdict }) => verdict === 'worse');
  return {
    verdict: isFailed ? 'fail' : settle.length > 0 ? 'undecided' : 'pass',
    ...{ job: job.name, rows, settle: isFailed ? [] : settle },
    unjudged: entries.flatMap((entry) =>
      'unjudged' in entry.standing && !hasRow.has(entry) ? unjudgedSeries(entry.base, entry.standing.unjudged) : []
    ),
    differences: differencesOf(sides.pairs.at(0)?.base.runs ?? [], newRuns),
    baseRuns: refs(sides.baseRuns),
    newRuns: refs(newRuns),
    warnings: [...ofNew.warnings(), ...context.warnings()],
  };
}

/** Incidents are worked out only where a decision could change something. */
async function decided(engine: Engine, rows: CheckRow[], { baseQuery, baseContext }: Sides): Promise<CheckRow[]> {
  const isAtStake = rows.some(({ verdict }) => verdict === 'worse' || verdict === 'undecided');
  if (!isAtStake || (await decisionsOf(engine, baseContext)).length === 0) {
    return rows;
  }
  const { changes } = await judge(engine, { ...baseQuery, detection: {} }, baseContext);
  const known = changes.filter(({ status }) => status === 'known' || status === 'accepted');
  return rows.map((row) => withDecisions(row, known));
}

const RECENT_RUNS = 10;
/** These tell a pull request's run from the base's, as they should. */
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

const ORDER: Array<CheckRow['verdict']> = ['worse', 'undecided', 'better', 'same'];

function worstFirst(rows: CheckRow[]): CheckRow[] {
  return sort(
    rows,
    ({ verdict }) => ORDER.indexOf(verdict),
    ({ slo }) => !slo,
    (row) =>
      -(row.verdict === 'same'
        ? row.strain
        : Math.abs(Math.log((row.new.center ?? NaN) / (row.base.center ?? NaN))) || 0),
    ({ metric, labels, stat }) => `${metric} ${formatLabels(labels)} ${stat}`
  );
}

const NUMBERS = ['no', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];

/** Each is something to supply. None means that the check can be decided. */
function whatWouldSettle(rows: CheckRow[], baseRuns: Run[], ofNew: Warning[]): string[] {
  const undecided = rows.filter(({ verdict }) => verdict === 'undecided');
  const missing = undecided.filter((row) => row.new.n === 0);
  const unsure = undecided.filter((row) => row.new.n > 0);
  const unread = ofNew.filter(({ code, file }) => code === undefined && file !== undefined);
  // One series that fails is enough.
  const more = min(unsure, ({ moreRuns }) => moreRuns);
  const runs = more === undefined ? 'many more runs' : `${NUMBERS[more]} more run${more > 1 ? 's' : ''}`;
  const where = unsure.some(({ basis }) => basis === 'spread' || basis === 'assumed') ? ' on each side' : '';
  const metrics = listSome([...new Set(missing.map(({ metric }) => metric))]);
  const wants = [
    baseRuns.length === 0 && 'base runs with results',
    unread.length > 0 && `a readable ${listSome(unread.flatMap(({ file }) => file ?? []))}`,
    missing.length > 0 && `results for the ${missing.length} missing series of ${metrics}`,
    unsure.length > 0 && runs + where,
  ].filter((want) => want !== false);
  return wants.length === 0 && rows.length === 0 ? ['new results that share a series with the base'] : wants;
}
