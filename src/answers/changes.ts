import { groups } from 'd3-array';
import * as z from 'zod';
import { positionOf } from '../incidents/accepted';
import type { Change, ChangeVerdict } from '../incidents/change';
import { alertingDirection, analysedRuns, trackMetric, whyUnjudged, type Unjudged } from '../incidents/track';
import { UsageError } from '../model/problems';
import type { Query } from '../model/query';
import { oldestFirst } from '../model/run';
import { compileWildcards } from '../model/selector';
import { createContext, type Answer, type QueryScope, type Engine } from '../series/engine';
import { explainSelection } from '../series/explainMistakes';
import { warnIfIdle } from '../series/idleEntries';
import { planSeries } from '../series/loadSeries';
import { whyJobUnjudged } from '../series/selectRuns';
import { isVisible, refOf, type SeriesRef } from '../series/series';
import { caveatOf, counted, isoTime, onlyIn, quantityColumn, runColumn, seriesColumns, shortCommit } from './columns';
import { defineKind, type Sheet } from './kind';
import { detectionOptions, flag, queryOf, seriesOptions, someOf } from './options';
import { alertJson, alertsOf, replaySheet } from './replay';

export interface ChangeRow extends Change {
  /** Changes that began in the same run of a job share this number, counted from 1, and probably a cause. */
  group: number;
}

export interface ChangesAnswer extends Answer {
  /** The worst group first, and the worst change first within a group. */
  changes: ChangeRow[];
  unjudged: Unjudged[];
  /** How many series were selected, how many of those were judged, and how many can alert. */
  counts: { selected: number; judged: number; watched: number };
}

export const changesKind = defineKind({
  usage: 'changes <source>',
  description: 'find lasting shifts and drifts, worst first',
  options: {
    ...seriesOptions,
    ...detectionOptions,
    failOn: flag(
      '<what...>',
      'exit with 1 on an open regression, on any open change, or where something is unjudged',
      someOf('regression', 'change', 'unjudged').optional()
    ),
    replay: flag('', 'show when alerts would have fired and resolved', z.boolean().optional()),
  },
  async reply(options, { engine, scope }) {
    if (options.replay && options.failOn) {
      throw new UsageError('--replay cannot be used with --fail-on');
    }
    const answer = await findChanges(engine, queryOf(options), scope);
    const { changes, unjudged, counts, warnings } = answer;
    const open = changes.filter(({ status }) => status === 'open');
    const regression = open.filter(({ verdict }) => verdict === 'regression').length;
    const alerts = options.replay ? alertsOf(changes) : undefined;
    return {
      result: { changes: changes.map(changeJson), alerts: alerts?.map(alertJson), unjudged },
      sheet: alerts ? replaySheet(alerts, counts.watched, unjudged) : changesSheet(answer),
      gate: { selected: counts.selected, found: { regression, change: open.length, unjudged: unjudged.length } },
      warnings,
    };
  },
});

/** The changes that were confirmed, grew or recovered in the selected runs, or that still alert or climb at their end. */
export async function findChanges(engine: Engine, query: Query, scope: QueryScope): Promise<ChangesAnswer> {
  const context = createContext(scope);
  const planned = await planSeries(engine, query, context, analysedRuns(engine));
  const [found, seen]: [Change[], SeriesRef[]] = [[], []];
  const unjudged = planned.jobs.flatMap(whyJobUnjudged);
  const counts = { selected: 0, judged: 0, watched: 0 };
  for (const [done, plan] of planned.plans.entries()) {
    scope.onProgress?.({ done, total: planned.plans.length });
    for (const tracked of await trackMetric(engine, query, plan, context)) {
      const [start] = plan.whole.runs;
      found.push(...tracked.changes.filter(({ settledRun }) => !settledRun || oldestFirst(settledRun, start) >= 0));
      if (isVisible(tracked.series)) {
        const lacks = whyUnjudged(tracked);
        seen.push(refOf(tracked.series));
        unjudged.push(...lacks);
        counts.selected++;
        counts.judged += 1 - lacks.length;
        counts.watched += Number(alertingDirection(tracked) !== undefined);
      }
    }
  }
  await explainSelection(engine, query, seen, planned.plans, context);
  for (const entry of engine.settings.accepted) {
    const name = `The acceptance of run ${entry.run}`;
    await warnIfIdle(engine, name, entry, planned, context);
    const meant = planned.jobs.filter(({ job }) => [job.name, ...job.sources].some(compileWildcards(entry.jobs)));
    const runs = meant.flatMap(({ history, runs: selected }) => [...history, ...selected]);
    if (runs.length > 0 && positionOf(entry.run, runs) < 0) {
      context.warn({ code: 'matches-nothing', message: `${name} matches no run.` });
    }
  }
  const together = groups(found.sort(worstFirst), ({ job, firstRun }) => JSON.stringify([job, firstRun.id]));
  const changes = together.flatMap(([, members], index) => members.map((change) => ({ ...change, group: index + 1 })));
  return { changes, unjudged, counts, warnings: context.warnings() };
}

const URGENCY: Record<ChangeVerdict, number> = { regression: 2, change: 1, improvement: 0 };

/** Halving is as large a change as doubling. So is leaving zero, which has no ratio and is often tiny. */
function magnitude({ before, after }: Change): number {
  return before * after > 0 ? Math.abs(Math.log(after / before)) : Math.LN2;
}

function worstFirst(a: Change, b: Change): number {
  const isOpen = ({ status }: Change) => Number(status === 'open');
  return isOpen(b) - isOpen(a) || URGENCY[b.verdict] - URGENCY[a.verdict] || magnitude(b) - magnitude(a);
}

function changeJson({ previousRun, firstRun, confirmedRun, recoveredRun, suspects, ...change }: ChangeRow) {
  const { settledRun, alerts, ...rest } = change;
  const { good, bad, uncertain, sameCommit, link } = suspects;
  return {
    ...rest,
    previousRun: previousRun.id,
    firstRun: firstRun.id,
    confirmedRun: confirmedRun.id,
    recoveredRun: recoveredRun?.id,
    time: isoTime(firstRun.start),
    suspects: {
      afterRun: good.id,
      upToRun: bad.id,
      afterCommit: good.commit,
      upToCommit: bad.commit,
      uncertain,
      sameCommit,
    },
    links: { previousRun: previousRun.link, firstRun: firstRun.link, commits: link },
  };
}

export function changesSheet({ changes, unjudged, counts }: ChangesAnswer): Sheet<ChangeRow> {
  const qualified = ({ verdict, shape, status }: ChangeRow) =>
    [verdict, shape === 'drift' && '(drift)', status !== 'open' && `(${status})`].filter(Boolean).join(' ');
  return {
    rows: changes,
    columns: [
      { title: 'Group', only: 'terminal', type: 'count', value: ({ group }) => group },
      {
        title: 'Verdict',
        value: standingOf,
        text: qualified,
        colours: { regression: 'red', improvement: 'green', change: 'orange' },
        width: 115,
      },
      { title: 'Change', type: 'percent', value: ({ delta }) => delta },
      ...seriesColumns(changes, (change) => ({ ...change, time: change.firstRun.start })),
      quantityColumn('Before', ({ before }) => before),
      quantityColumn('After', ({ after }) => after),
      ...onlyIn<ChangeRow>(
        'panel',
        { title: 'Since', type: 'time', value: ({ firstRun }) => firstRun.start },
        {
          title: 'Commits',
          value: commitsOf,
          link: { title: 'Open the commit range', field: 'commitsLink', url: ({ suspects }) => suspects.link },
          width: 205,
          optional: true,
        }
      ),
      runColumn('First run', 'firstRunLink', ({ firstRun }) => firstRun),
      ...onlyIn<ChangeRow>(
        'panel',
        runColumn('Previous run', 'previousRunLink', ({ previousRun }) => previousRun),
        runColumn('Confirmed by', 'confirmedRunLink', ({ confirmedRun }) => confirmedRun),
        { title: 'Group', type: 'count', value: ({ group }) => group },
        { title: 'Note', value: noteOn, minWidth: 240, optional: true }
      ),
    ],
    notes: [
      ...groups(changes, ({ group }) => group).map(([group, members]) => {
        const [{ firstRun, suspects }] = members;
        const notes = new Set([...sentencesOn(members[0]), ...members.map(outcomeOf), suspects.link]);
        return [`Group ${group} began on ${isoTime(firstRun.start).slice(0, 10)}.`, ...notes].filter(Boolean).join(' ');
      }),
      `${counted(changes.length, 'lasting change')} in ${counts.judged} series.`,
    ],
    caveat: caveatOf(unjudged),
  };
}

/** The verdict while a change is open, and after that its status. */
export const standingOf = ({ verdict, status }: Change) => (status === 'open' ? verdict : status);

function commitsOf({ suspects: { good, bad, sameCommit } }: Change): string | undefined {
  return sameCommit ? 'same commit' : good.commit && bad.commit && `${shortCommit(good)}…${shortCommit(bad)}`;
}

function outcomeOf({ recoveredRun, reason }: Change): string | undefined {
  return recoveredRun ? `It ended with run ${recoveredRun.id}.` : reason && `Accepted: ${reason.replace(/\.?$/, '.')}`;
}

function sentencesOn(change: Change): Array<string | false | undefined> {
  const { good, bad, uncertain, sameCommit } = change.suspects;
  return [
    change.shape === 'drift' && 'A slow drift.',
    uncertain && `It began after run ${good.id}, by run ${bad.id}.`,
    sameCommit && 'The commit did not change.',
    outcomeOf(change),
  ];
}

export const noteOn = (change: Change) => sentencesOn(change).filter(Boolean).join(' ');
