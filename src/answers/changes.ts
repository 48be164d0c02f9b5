import { groups } from 'd3-array';
import * as z from 'zod';
import { assess, type Assessment } from '../incidents/assess';
import type { Member } from '../incidents/incident';
import type { Change } from '../model/finding';
import { dayOf, isoTime } from '../model/formatTime';
import { UsageError } from '../model/problems';
import type { Query } from '../model/query';
import { createContext, type Answer, type Engine, type QueryScope } from '../series/engine';
import { refOf } from '../series/series';
import { caveatOf, counted, onlyIn, quantityColumn, runColumn, seriesColumns, shortCommit } from './columns';
import { defineKind, type Sheet } from './kind';
import { detectionOptions, flag, queryOf, seriesOptions, someOf, triageOption } from './options';
import { replayJson, replaySheet } from './replay';
import { VERDICT_COLOURS, verdictText } from './wording';

export type ChangeRow = Member<Change>;

/** The worst first. */
export interface ChangesAnswer
  extends Answer, Pick<Assessment, 'changes' | 'presences' | 'unjudged' | 'leftOut' | 'counts'> {}

export const changesKind = defineKind({
  usage: 'changes <source>',
  description: 'find lasting shifts and drifts, worst first',
  options: {
    ...seriesOptions,
    ...detectionOptions,
    ...triageOption,
    failOn: flag(
      '<what...>',
      'exit with 1 on an open regression or on any open change, and with 3 where something is unjudged',
      someOf('regression', 'change', 'unjudged').optional()
    ),
    replay: flag('', 'show when alerts would have fired and resolved', z.boolean().optional()),
  },
  async reply(options, { engine, scope }) {
    if (options.replay && options.failOn) {
      throw new UsageError('--replay cannot be used with --fail-on');
    }
    const answer = await findChanges(engine, queryOf(options), scope);
    const { changes, presences, unjudged, leftOut, counts, warnings } = answer;
    const open = changes.filter(({ status, isRetired }) => status === 'open' && !isRetired);
    const regression = open.filter(({ verdict }) => verdict === 'regression').length;
    const replay: Partial<ReturnType<typeof replayJson>> = options.replay ? replayJson(changes, presences) : {};
    return {
      result: { changes: changes.map(changeJson), ...replay, unjudged, leftOut },
      sheet: options.replay ? replaySheet([...changes, ...presences], counts.watched, unjudged) : changesSheet(answer),
      gate: { selected: counts.selected, found: { regression, change: open.length, unjudged: unjudged.length } },
      warnings,
    };
  },
});

export async function findChanges(engine: Engine, query: Query, scope: QueryScope): Promise<ChangesAnswer> {
  const context = createContext(scope);
  const { changes, presences, unjudged, leftOut, counts } = await assess(engine, query, context);
  return { changes, presences, unjudged, leftOut, counts, warnings: context.warnings() };
}

export function changeJson(change: ChangeRow) {
  const { shape, verdict, status, incident, before, after, delta, sloAtRisk } = change;
  const { previousRun, firstRun, confirmedRun, recovery, suspects, decision } = change;
  const { good, bad, uncertain, sameCommit, link } = suspects;
  const commits = { afterCommit: good.commit, upToCommit: bad.commit };
  return Object.assign(refOf(change), {
    ...{ shape, verdict, status, incident, before, after, delta, sloAtRisk },
    reason: decision?.note,
    previousRun: previousRun.id,
    firstRun: firstRun.id,
    confirmedRun: confirmedRun.id,
    recoveredRun: recovery?.firstRun.id,
    time: isoTime(firstRun.start),
    suspects: { afterRun: good.id, upToRun: bad.id, ...commits, uncertain, sameCommit },
    links: { previousRun: previousRun.link, firstRun: firstRun.link, commits: link },
  });
}

export function changesSheet({ changes, unjudged, leftOut, counts }: ChangesAnswer): Sheet<ChangeRow> {
  return {
    rows: changes,
    columns: [
      { title: 'Verdict', value: verdictText, colours: VERDICT_COLOURS, width: 115 },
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
        { title: 'Incident', value: ({ incident }) => incident, width: 235 },
        { title: 'Note', value: noteOn, minWidth: 240, optional: true }
      ),
    ],
    notes: [
      ...groups(changes, ({ job, firstRun }) => `${job} ${firstRun.id}`).flatMap(([, together]) => {
        const [{ firstRun, suspects }] = together;
        const notes = [...new Set([...together.flatMap(sentencesOn), suspects.link])].filter(Boolean);
        return notes.length > 0 ? `Run ${firstRun.id}, ${dayOf(firstRun.start)}: ${notes.join(' ')}` : [];
      }),
      `${counted(changes.length, 'lasting change')} in ${counts.judged} series.`,
    ],
    caveat: caveatOf(unjudged, leftOut),
  };
}

function commitsOf({ suspects: { good, bad, sameCommit } }: Change): string | undefined {
  return sameCommit ? 'same commit' : good.commit && bad.commit && `${shortCommit(good)}…${shortCommit(bad)}`;
}

function outcomeOf({ recovery, status, decision }: ChangeRow): string | undefined {
  const note = decision?.note?.replace(/\.?$/, '.');
  return recovery
    ? `It ended with run ${recovery.firstRun.id}.`
    : note && `${status === 'accepted' ? 'Accepted' : 'Note'}: ${note}`;
}

function sentencesOn(change: ChangeRow): Array<string | false | undefined> {
  const { good, bad, uncertain, sameCommit } = change.suspects;
  return [
    change.shape === 'drift' && 'A slow drift.',
    uncertain && `It began after run ${good.id}, by run ${bad.id}.`,
    sameCommit && 'The commit did not change.',
    outcomeOf(change),
  ];
}

export const noteOn = (change: ChangeRow) => sentencesOn(change).filter(Boolean).join(' ');
