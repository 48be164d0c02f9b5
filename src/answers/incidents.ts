import * as z from 'zod';
import { assess, type Assessment } from '../incidents/assess';
import { groupWithId } from '../incidents/decide/match';
import { isOpen, isUnresolved, STATUSES, type Incident, type Member, type Status } from '../incidents/incident';
import { addCandidates } from '../incidents/suspects/candidates';
import { hasReason } from '../incidents/suspects/rank';
import { runsText, undoingText } from '../incidents/title';
import { isChange, type Presence } from '../model/finding';
import { dayOf, isoTime } from '../model/formatTime';
import { UserError } from '../model/problems';
import type { Query } from '../model/query';
import { withoutTouches, type Candidate, type Commit, type NextCommit } from '../model/repository';
import { listSome } from '../model/suggest';
import { createContext, type Answer, type Engine, type QueryScope } from '../series/engine';
import { refOf } from '../series/series';
import { changeJson } from './changes';
import { caveatOf, counted, onlyIn } from './columns';
import { healthOf, needsAttention, type JobHealth } from './health';
import { defineKind, type Sheet } from './kind';
import { detectionOptions, flag, queryOf, repoOption, seriesOptions, someOf, triageOption } from './options';
import { statusText } from './wording';

/** More belong in `--format json`, or a report. */
const SUSPECTS_SHOWN = 3;
/** A terminal shows only this many of the most urgent, which is about what one person can review at a time. */
const INCIDENTS_SHOWN = 10;

export interface IncidentsAnswer
  extends Answer, Pick<Assessment, 'incidents' | 'unjudged' | 'leftOut' | 'counts' | 'jobs'> {
  health: JobHealth[];
  /** How many are open, and how many are known, whatever statuses were asked for. */
  unresolved: Record<'open' | 'known', number>;
}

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
      'exit with 1 on an open incident that is no improvement, and with 3 where something is unjudged',
      someOf('open', 'unjudged').optional()
    ),
  },
  async reply(options, { engine, scope }) {
    const choice = { statuses: options.status, id: options.incident };
    const answer = await findIncidents(engine, queryOf(options), scope, choice);
    const { incidents, unresolved, unjudged, leftOut, counts, warnings } = answer;
    return {
      result: { incidents: incidents.map(incidentJson), unjudged, leftOut },
      sheet: incidentsSheet(answer),
      gate: { selected: counts.selected, found: { open: unresolved.open, unjudged: unjudged.length } },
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
  const { all, unjudged, leftOut, counts, jobs, times, ...assessment } = await assess(engine, query, context);
  if (id && scope.to !== undefined && !findById(id, all.incidents)) {
    return findIncidents(engine, query, { ...scope, to: undefined }, { id });
  }
  const shown = id ? [incidentWithId(id, all.incidents)] : assessment.incidents;
  const incidents = id ? shown : shown.filter(({ status }) => statuses.length === 0 || statuses.includes(status));
  await addCandidates(engine, incidents, jobs, context);
  const open = shown.filter(isOpen).length;
  const unresolved = { open, known: shown.filter(({ status, isRetired }) => status === 'known' && !isRetired).length };
  const health = healthOf(jobs, times);
  return { incidents, unresolved, unjudged, leftOut, counts, jobs, health, warnings: context.warnings() };
}

function findById(id: string, incidents: Incident[]): Incident | undefined {
  return incidents.find((each) => each.id === id.trim()) ?? groupWithId(id.trim(), incidents);
}

export function incidentWithId(given: string, incidents: Incident[]): Incident {
  const found = findById(given, incidents);
  if (!found) {
    const others = incidents.length > 0 ? ` There are: ${listSome(incidents.map((each) => each.id))}.` : '';
    throw new UserError(`There is no incident "${given}" in these results.${others}`);
  }
  return found;
}

export function incidentJson({ id, status, title, verdict, jobs, members, range, decision, ...incident }: Incident) {
  return {
    ...{ id, status, title, verdict, jobs },
    time: isoTime(incident.since),
    changes: members.filter(isChange).map(changeJson),
    presences: members.flatMap((member) => (isChange(member) ? [] : presenceJson(member))),
    afterCommit: range.afterCommit ?? null,
    upToCommit: range.upToCommit ?? null,
    commitsInferred: range.inferred,
    commitsLink: range.link ?? null,
    candidates: incident.candidates.map(withoutTouches),
    next: incident.next ?? null,
    undoes: incident.undoes?.id ?? null,
    retired: incident.isRetired,
    differences: incident.differences,
    sloAtRisk: incident.sloAtRisk ?? null,
    reopened: incident.reopened,
    link: decision?.link ?? null,
    note: decision?.note ?? null,
  };
}

function presenceJson(presence: Member<Presence>) {
  const { kind, verdict, status, previousRun, firstRun, recovery } = presence;
  return {
    ...refOf(presence),
    kind,
    verdict,
    status,
    previousRun: previousRun.id,
    firstRun: firstRun.id,
    recoveredRun: recovery?.firstRun.id,
  };
}

export function incidentsSheet(answer: IncidentsAnswer): Sheet<Incident> {
  const { incidents, unresolved, unjudged, leftOut, counts, health } = answer;
  const rest = incidents.length - INCIDENTS_SHOWN;
  return {
    rows: incidents,
    columns: [
      { title: 'Id', only: 'terminal', value: ({ id }) => id },
      {
        title: 'Status',
        value: statusText,
        colours: { open: 'red', known: 'orange', improved: 'green' },
        width: 95,
      },
      { title: 'Incident', value: ({ title }) => title, minWidth: 320 },
      { title: 'Since', type: 'time', value: ({ since }) => since },
      { title: 'Series', type: 'count', value: ({ seriesCount }) => seriesCount },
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
        { title: 'Id', value: ({ id }) => id, width: 235 }
      ),
    ],
    paragraphs: incidents
      .slice(0, INCIDENTS_SHOWN)
      .map((incident) => ({ label: statusText(incident), lines: detailsOf(incident) })),
    notes: [
      `${counted(incidents.length, 'incident')} in ${counts.judged} series, ${unresolved.open} open.`,
      ...(rest > 0 ? [`--format csv lists the other ${rest}.`] : []),
      ...(health.some(needsAttention)
        ? [`"perftrends health" says why ${health.filter(needsAttention).length} of these jobs cannot be trusted.`]
        : []),
    ],
    caveat: caveatOf(unjudged, leftOut),
  };
}

function detailsOf(incident: Incident): string[] {
  const { id, summary, undoes, jobs, since, seriesCount, sloAtRisk, range, next, decision, reopened } = incident;
  const heading = [
    undoes ? `${summary}, ${undoingText(undoes.since)}` : summary,
    `in ${listSome(jobs)}`,
    `${id}, since ${dayOf(since)}, ${seriesCount} series`,
  ];
  const details = [
    sloAtRisk && `SLO at risk: ${sloAtRisk}`,
    runsText(incident),
    [rangeText(incident), range.link?.replace(/\b([\da-f]{10})[\da-f]{30}\b/g, '$1')].filter(Boolean).join(' '),
    ...incident.differences.map((difference) => `also differs: ${differenceText(difference)}`),
    ...incident.candidates
      .slice(0, SUSPECTS_SHOWN)
      .map((candidate) => `candidate: ${candidateText(candidate)}. ${candidate.why}`),
    next && `next: ${nextText(next)}`,
    decision &&
      [reopened ? `was ${decision.status}, and has got worse:` : `${decision.status}:`, decision.note, decision.link]
        .filter(Boolean)
        .join(' '),
  ];
  return [...heading, ...(isUnresolved(incident) ? details.flatMap((line) => line || []) : [])];
}

export function nextText({ commit, runsLeft, isRepeat }: NextCommit): string {
  const again = isRepeat ? ' again, since its result could be at either level' : '';
  return `run commit ${commit.slice(0, 12)}${again}. At most ${counted(runsLeft, 'clear run')} will find the first bad one.`;
}

/** Says where the commits are only inferred. */
export function rangeText({ range: { afterCommit, upToCommit, inferred } }: Incident): string | undefined {
  const commits =
    afterCommit === upToCommit ? 'same commit' : `${afterCommit?.slice(0, 10)}…${upToCommit?.slice(0, 10)}`;
  return afterCommit && upToCommit && commits + (inferred ? ' (inferred from start times)' : '');
}

export const differenceText = ({ job, key, before, after }: Incident['differences'][number]) =>
  `${key} ${before ?? 'unset'} → ${after ?? 'unset'} in ${job}`;

export const candidateText = ({ commit, pr, title }: Candidate | Commit) =>
  `${pr === null ? commit.slice(0, 10) : `#${pr}`} ${title}`;

/** What was seen to differ goes before what is guessed. */
export function suspectsOf({ differences, candidates }: Incident): string[] {
  // Among many commits, one that nothing points to is no likelier than the rest.
  const likely = candidates.length > SUSPECTS_SHOWN ? candidates.filter(hasReason) : candidates;
  return [
    ...differences.slice(0, SUSPECTS_SHOWN).map(differenceText),
    ...likely.slice(0, SUSPECTS_SHOWN).map((candidate) => `perhaps ${candidateText(candidate)}`),
  ];
}

export const triageCommand = ({ id }: Incident, source = 'SOURCE') =>
  `perftrends triage ${source} ${id} --as known --triage triage.yml`;
