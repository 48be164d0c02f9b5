import { max } from 'd3-array';
import * as z from 'zod';
import { DECISIONS, evidenceOf, type Decision } from '../incidents/decisions';
import { webAddress } from '../model/settings';
import { createContext } from '../series/engine';
import { isoTime } from './columns';
import { withId } from './incidents';
import { defineKind, type Sheet } from './kind';
import { detectionOptions, flag, queryOf, seriesOptions } from './options';

export const triageKind = defineKind({
  usage: 'triage <source> <id>',
  description: 'write a decision about an incident into a file',
  options: {
    id: z.string(),
    as: flag(
      '<status>',
      'known: someone is on it; accepted: the new level is the baseline; ignored: not real',
      z.enum(DECISIONS)
    ),
    triage: flag('<file>', 'the YAML file of decisions, which is made if need be', z.string()),
    link: flag('<url>', 'an issue or a discussion', webAddress.optional()),
    note: flag('<text>', 'why', z.string().optional()),
    ...seriesOptions,
    ...detectionOptions,
  },
  async reply({ id, as: status, triage, link, note, ...options }, { engine, scope, writeDecision }) {
    const context = createContext(scope);
    const { incidents, findings } = await withId(id, engine, queryOf(options), context);
    const [incident] = incidents;
    const { title, jobs } = incident;
    // Where later runs split an incident, only one part has the id of their decision.
    const earlier = incident.decision?.id === incident.id ? incident.decision : undefined;
    const newest = max(findings, ({ job, span }) => (jobs.includes(job) ? span?.newest : undefined));
    const decision: Decision = {
      ...{ id: earlier?.id ?? id.trim(), status, title },
      ...{ link: link ?? earlier?.link, note: note ?? earlier?.note, jobs },
      asOf: newest === undefined ? undefined : isoTime(newest),
      ...evidenceOf(incident),
    };
    await writeDecision(triage, decision);
    const sheet: Sheet = {
      rows: [],
      columns: [],
      notes: [`${decision.id} is ${status}: ${title}`, `Commit ${triage}, so that others see it.`],
    };
    return { result: decision, sheet, warnings: context.warnings() };
  },
});
