import { max } from 'd3-array';
import * as z from 'zod';
import { counted } from '../answers/columns';
import { incidentWithId } from '../answers/incidents';
import { defineKind, type Sheet } from '../answers/kind';
import { detectionOptions, flag, queryOf, seriesOptions, time } from '../answers/options';
import { assess, type Assessment } from '../incidents/assess';
import { evidenceOf } from '../incidents/decide/match';
import { isOpen } from '../incidents/incident';
import { DECISIONS, isOfIncident, type Decision, type IncidentDecision } from '../model/decision';
import type { JobFindings } from '../model/finding';
import { isoTime } from '../model/formatTime';
import { UsageError } from '../model/problems';
import type { Query } from '../model/query';
import { webAddress } from '../model/settings';
import { createContext } from '../series/engine';

export const triageKind = defineKind({
  usage: 'triage <source> [id]',
  description: 'write a decision about an incident, or about all that began before a date, into a file',
  options: {
    id: z.string().optional(),
    before: flag(
      '<time>',
      'in place of an id: all that began before this, in the selected series',
      time('start').optional()
    ),
    as: flag(
      '<status>',
      'known: someone is on it; accepted: the new level is the baseline; ignored: not real',
      z.enum(DECISIONS)
    ),
    triage: flag('<file>', 'the YAML file of decisions, which is made if need be', z.string()),
    link: flag('<url>', 'an issue or a discussion', webAddress.optional()),
    note: flag('<text>', 'the reason for the decision', z.string().optional()),
    ...seriesOptions,
    ...detectionOptions,
  },
  async reply({ id, before, as: status, triage, link, note, ...options }, { engine, scope, writeDecision }) {
    if ((id === undefined) === (before === undefined)) {
      throw new UsageError("Give either an incident's id or --before");
    }
    const context = createContext(scope);
    const query = queryOf(options);
    const assessment = await assess(engine, query, context);
    const given = { status, link, note };
    const { decision, outcome } =
      before === undefined
        ? aboutIncident(id ?? '', given, assessment)
        : aboutThePast(before, given, query, assessment);
    await writeDecision(triage, decision);
    const sheet: Sheet = { rows: [], columns: [], notes: [outcome, `Commit ${triage}, so that others see it.`] };
    return { result: decision, sheet, warnings: context.warnings() };
  },
});

type Given = Pick<Decision, 'status' | 'link' | 'note'>;

function newestRunOf(jobs: JobFindings[]): string | undefined {
  const newest = max(jobs, ({ span }) => span?.newest);
  return newest === undefined ? undefined : isoTime(newest);
}

function aboutIncident(id: string, { status, link, note }: Given, { all, jobs }: Assessment) {
  const incident = incidentWithId(id, all.incidents);
  const isItsOwn = (earlier?: Decision): earlier is IncidentDecision =>
    earlier !== undefined &&
    isOfIncident(earlier) &&
    [incident, ...incident.members].some((each) => each.id === earlier.id);
  const earlier = isItsOwn(incident.decision) ? incident.decision : undefined;
  const decision: IncidentDecision = {
    id: earlier?.id ?? incident.id,
    status,
    title: incident.title,
    link: link ?? earlier?.link,
    note: note ?? earlier?.note,
    jobs: incident.jobs,
    asOf: newestRunOf(jobs.filter(({ job }) => incident.jobs.includes(job))),
    ...evidenceOf(incident),
  };
  return { decision, outcome: `${decision.id} is ${status}: ${incident.title}` };
}

/** One entry stands for all of it, so that the file stays short enough to review. */
function aboutThePast(before: number, given: Given, query: Query, { all, jobs }: Assessment) {
  const newest = max(jobs, ({ span }) => span?.newest) ?? Date.now();
  const selector = { jobs: query.jobs, metrics: query.metrics, stats: query.stats, where: query.filters };
  const decision = {
    // A date that is still to come would accept what nobody has seen.
    before: isoTime(Math.min(before, newest + 1)),
    ...given,
    ...Object.fromEntries(Object.entries(selector).filter(([, list]) => list.length > 0)),
    asOf: newestRunOf(jobs),
  };
  const covered = all.incidents
    .filter(isOpen)
    .filter(({ members }) => members.some(({ firstRun }) => firstRun.start < before));
  const outcome = `All that began before ${decision.before} is ${given.status}: ${counted(covered.length, 'open incident')}.`;
  return { decision, outcome };
}
