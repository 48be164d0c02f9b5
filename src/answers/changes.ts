import { groups, sort } from 'd3-array';
import * as z from 'zod';
import type { Change } from '../incidents/change';
import { judge, type Judged } from '../incidents/judge';
import { magnitudeOf } from '../incidents/title';
import { UsageError } from '../model/problems';
import type { Query } from '../model/query';
import { createContext, type Answer, type QueryScope, type Engine } from '../series/engine';
import { caveatOf, counted, isoTime, onlyIn, quantityColumn, runColumn, seriesColumns, shortCommit } from './columns';
import { defineKind, type Sheet } from './kind';
import { detectionOptions, flag, queryOf, seriesOptions, someOf, triageOption } from './options';
import { replayJson, replaySheet } from './replay';

export interface ChangeRow extends Change {
  /** Changes that began in the same run of a job share this number, counted from 1, and probably a cause. */
  group: number;
}

export interface ChangesAnswer extends Answer, Pick<Judged, 'presences' | 'unjudged' | 'counts'> {
  /** The worst group first, and the worst change first within a group. */
  changes: ChangeRow[];
}

export const changesKind = defineKind({
  usage: 'changes <source>',
  description: 'find lasting shifts and drifts, worst first',
  options: {
    ...seriesOptions,
    ...detectionOptions,
    ...triageOption,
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
    const { changes, presences, unjudged, counts, warnings } = answer;
    const open = changes.filter(({ status }) => status === 'open');
    const regression = open.filter(({ verdict }) => verdict === 'regression').length;
    const replay: Partial<ReturnType<typeof replayJson>> = options.replay ? replayJson(changes, presences) : {};
    return {
      result: { changes: changes.map(changeJson), ...replay, unjudged },
      sheet: options.replay ? replaySheet([...changes, ...presences], counts.watched, unjudged) : changesSheet(answer),
      gate: { selected: counts.selected, found: { regression, change: open.length, unjudged: unjudged.length } },
      warnings,
    };
  },
});

export async function findChanges(engine: Engine, query: Query, scope: QueryScope): Promise<ChangesAnswer> {
  const context = createContext(scope);
  const { changes, presences, unjudged, counts } = await judge(engine, query, context);
  return { changes: inGroups(changes), presences, unjudged, counts, warnings: context.warnings() };
}

export function inGroups(changes: Change[]): ChangeRow[] {
  const worstFirst = sort(
    changes,
    ({ status }) => status !== 'open',
    ({ verdict }) => ['regression', 'change', 'improvement'].indexOf(verdict),
    (change) => -magnitudeOf(change)
  );
  const together = groups(worstFirst, ({ job, firstRun }) => JSON.stringify([job, firstRun.id]));
  return together.flatMap(([, members], index) => members.map((change) => ({ ...change, group: index + 1 })));
}

export function changeJson({ previousRun, firstRun, confirmedRun, recoveredRun, suspects, ...change }: ChangeRow) {
  const { settled, alerts, reach, isReturn, confirmedRunsAgo, ...rest } = change;
  const { good, bad, uncertain, sameCommit, link } = suspects;
  const commits = { afterCommit: good.commit, upToCommit: bad.commit };
  return {
    ...rest,
    previousRun: previousRun.id,
    firstRun: firstRun.id,
    confirmedRun: confirmedRun.id,
    recoveredRun: recoveredRun?.id,
    time: isoTime(firstRun.start),
    suspects: { afterRun: good.id, upToRun: bad.id, ...commits, uncertain, sameCommit },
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
      { title: 'Verdict', only: 'terminal', value: qualified },
      {
        title: 'Verdict',
        only: 'panel',
        value: standingOf,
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

function outcomeOf({ recoveredRun, accepted, reason }: Change): string | undefined {
  return recoveredRun
    ? `It ended with run ${recoveredRun.id}.`
    : reason && `${accepted ? 'Accepted' : 'Note'}: ${reason.replace(/\.?$/, '.')}`;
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
