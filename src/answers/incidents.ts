import * as z from 'zod';
import { groupWithId } from '../incidents/decisions';
import { STATUSES, type RunRef, type Status } from '../incidents/finding';
import { isChange } from '../incidents/group';
import type { Incident } from '../incidents/incident';
import { addSuspects, judge, type Judged } from '../incidents/judge';
import type { Presence } from '../incidents/presence';
import type { Candidate } from '../incidents/rank';
import { LIMITS } from '../model/limits';
import { UserError } from '../model/problems';
import type { Query } from '../model/query';
import { listSome } from '../model/suggest';
import { createContext, type Answer, type Engine, type QueryContext, type QueryScope } from '../series/engine';
import { LEAD_IN_RUNS } from '../series/selectRuns';
import { refOf } from '../series/series';
import { changeJson, inGroups } from './changes';
import { caveatOf, counted, isoTime, onlyIn } from './columns';
import { defineKind, type Sheet } from './kind';
import { detectionOptions, flag, queryOf, repoOption, seriesOptions, someOf, triageOption } from './options';

/** More belong in `--format json`, or a report. */
const SUSPECTS_SHOWN = 3;

export interface IncidentsAnswer extends Answer, Pick<Judged, 'incidents' | 'unjudged' | 'counts' | 'findings'> {}

export const incidentsKind = defineKind({
  usage: 'incidents <source>',
  description: 'tell what broke, once for each cause, with its suspects',
  options: {
    ...seriesOptions,
    ...detectionOptions,
    ...triageOption,
    ...repoOption,
    status: flag('<status...>', `only these: ${STATUSES.join(', ')}`, someOf(...STATUSES).optional()),
    incident: flag('<id>', 'only this one, however old', z.string().optional()),
    failOn: flag(
      '<what...>',
      'exit with 1 on an open incident that is no improvement, or where something is unjudged',
      someOf('open', 'unjudged').optional()
    ),
  },
  async reply(options, { engine, scope }) {
    const answer = await findIncidents(engine, queryOf(options), scope, {
      statuses: options.status,
      id: options.incident,
    });
    const { incidents, unjudged, counts, warnings } = answer;
    const open = incidents.filter(({ status, verdict }) => status === 'open' && verdict !== 'improvement').length;
    return {
      result: { incidents: incidents.map(incidentJson), unjudged },
      sheet: incidentsSheet(answer),
      gate: { selected: counts.selected, found: { open, unjudged: unjudged.length } },
      warnings,
    };
  },
});

export interface IncidentChoice {
  /** None means all. */
  statuses?: Status[];
  /** Any id that was ever printed for it. */
  id?: string;
}

export async function findIncidents(
  engine: Engine,
  query: Query,
  scope: QueryScope,
  { statuses = [], id }: IncidentChoice = {}
): Promise<IncidentsAnswer> {
  const context = createContext(scope);
  const {
    incidents: shown,
    findings,
    unjudged,
    counts,
  } = id ? await withId(id, engine, query, context) : await judge(engine, query, context);
  const incidents = shown.filter(({ status }) => statuses.length === 0 || statuses.includes(status));
  await addSuspects(engine, incidents, findings, context);
  return { incidents, unjudged, counts, findings, warnings: context.warnings() };
}

/** Where the query's own runs do not hold it, looks as alerts do, and then through all of history. */
export async function withId(id: string, engine: Engine, query: Query, context: QueryContext): Promise<Judged> {
  const lookIn = (last: number) =>
    judge(engine, { ...query, runs: { ...query.runs, last } }, { ...context, from: undefined });
  const only = (judged: Judged) => {
    const found = judged.allIncidents.find((each) => each.id === id.trim()) ?? groupWithId(id, judged.allIncidents);
    return found && { ...judged, incidents: [found] };
  };
  const judged = await judge(engine, query, context);
  const isLong = judged.findings.some(({ span }) => span?.isWhole === false);
  const found =
    only(judged) ?? (isLong ? (only(await lookIn(LEAD_IN_RUNS)) ?? only(await lookIn(LIMITS.runs))) : undefined);
  if (found) {
    return found;
  }
  const known = judged.incidents.map((incident) => incident.id);
  throw new UserError(
    `There is no incident "${id}" in these results.${known.length > 0 ? ` There are: ${listSome(known)}.` : ''}`
  );
}

export function incidentJson({ id, status, title, verdict, jobs, members, range, decision, ...incident }: Incident) {
  return {
    ...{ id, status, title, verdict, jobs },
    time: isoTime(incident.since),
    changes: inGroups(members.filter(isChange)).map(changeJson),
    presences: members.flatMap((member) => (isChange(member) ? [] : presenceJson(member))),
    afterCommit: range.afterCommit ?? null,
    upToCommit: range.upToCommit ?? null,
    commitsInferred: range.inferred,
    commitsLink: range.link ?? null,
    candidates: incident.candidates,
    differences: incident.differences,
    sloAtRisk: incident.sloAtRisk ?? null,
    reopened: incident.reopened,
    link: decision?.link ?? null,
    note: decision?.note ?? null,
  };
}

function presenceJson(presence: Presence) {
  const { kind, status, previousRun, firstRun, recoveredRun } = presence;
  return {
    ...refOf(presence),
    kind,
    status,
    previousRun: previousRun.id,
    firstRun: firstRun.id,
    recoveredRun: recoveredRun?.id,
  };
}

export function incidentsSheet({ incidents, unjudged, counts }: IncidentsAnswer): Sheet<Incident> {
  const open = incidents.filter(({ status, verdict }) => status === 'open' && verdict !== 'improvement');
  return {
    rows: incidents,
    columns: [
      { title: 'Id', only: 'terminal', value: ({ id }) => id },
      {
        title: 'Status',
        value: ({ status, verdict }) => (status === 'open' && verdict === 'improvement' ? 'improved' : status),
        colours: { open: 'red', known: 'orange', improved: 'green' },
        width: 95,
      },
      { title: 'Incident', value: ({ title }) => title, minWidth: 320 },
      { title: 'Since', type: 'time', value: ({ since }) => since },
      { title: 'Series', type: 'count', value: ({ members }) => members.length },
      { title: 'SLO at risk', value: ({ sloAtRisk }) => sloAtRisk, width: 170, optional: true },
      ...onlyIn<Incident>(
        'panel',
        {
          title: 'Commits',
          value: rangeText,
          link: { title: 'Open the commit range', field: 'commitsLink', url: ({ range }) => range.link },
          width: 205,
          optional: true,
        },
        { title: 'Suspects', value: (incident) => suspectsOf(incident).join('; '), minWidth: 260, optional: true },
        {
          title: 'Decision',
          value: ({ decision }) => decision?.note ?? decision?.link,
          link: { title: 'Open the link', field: 'decisionLink', url: ({ decision }) => decision?.link },
          minWidth: 160,
          optional: true,
        },
        { title: 'Id', value: ({ id }) => id, width: 200 }
      ),
    ],
    notes: [
      ...incidents
        .filter(({ status }) => status === 'open' || status === 'known')
        .flatMap((incident) => [...detailsOf(incident), '']),
      `${counted(incidents.length, 'incident')} in ${counts.judged} series, ${open.length} open.`,
    ],
    caveat: caveatOf(unjudged),
  };
}

function detailsOf(incident: Incident): string[] {
  const { id, title, range, decision, reopened } = incident;
  const lines = [
    runsText(incident),
    [rangeText(incident), range.link].filter(Boolean).join('  '),
    ...incident.differences.map((difference) => `also differs: ${differenceText(difference)}`),
    ...incident.candidates
      .slice(0, SUSPECTS_SHOWN)
      .map((candidate) => `candidate: ${candidateText(candidate)}. ${candidate.why}`),
    decision &&
      [reopened ? `was ${decision.status}, and has got worse:` : `${decision.status}:`, decision.note, decision.link]
        .filter(Boolean)
        .join(' '),
  ];
  return [`${id}  ${title}`, ...lines.flatMap((line) => (line ? `  ${line}` : []))];
}

/** Names the runs' jobs where there are several, and their versions where no commit says what was tested. */
export function runsText({ range: { good, bad, upToCommit }, jobs, members }: Incident): string {
  const named = (side: 'good' | 'bad', { id, start, version }: RunRef) => {
    const owner = members.find(({ suspects }) => suspects[side].id === id && suspects[side].start === start);
    const tested = !upToCommit && version && good.version !== bad.version ? ` (${version})` : '';
    return (jobs.length > 1 && owner ? `${id} of ${owner.job}` : id) + tested;
  };
  return `after run ${named('good', good)}, up to run ${named('bad', bad)}`;
}

/** Says where the commits are only inferred. */
export function rangeText({ range: { afterCommit, upToCommit, inferred } }: Incident): string | undefined {
  const commits =
    afterCommit === upToCommit ? 'same commit' : `${afterCommit?.slice(0, 10)}…${upToCommit?.slice(0, 10)}`;
  return afterCommit && upToCommit && commits + (inferred ? ' (inferred from start times)' : '');
}

export const differenceText = ({ job, key, before, after }: Incident['differences'][number]) =>
  `${key} ${before ?? 'unset'} → ${after ?? 'unset'} in ${job}`;

export const candidateText = ({ commit, pr, title }: Candidate) =>
  `${pr === null ? commit.slice(0, 10) : `#${pr}`} ${title}`;

/** What was seen to differ goes before what is guessed. */
export function suspectsOf({ differences, candidates }: Incident): string[] {
  return [
    ...differences.slice(0, SUSPECTS_SHOWN).map(differenceText),
    ...candidates.slice(0, SUSPECTS_SHOWN).map((candidate) => `perhaps ${candidateText(candidate)}`),
  ];
}

export const triageCommand = ({ id }: Incident, source = 'SOURCE') =>
  `perftrends triage ${source} ${id} --as known --triage triage.yml`;
