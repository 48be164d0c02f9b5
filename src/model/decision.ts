/** What people have decided, as the triage file holds it. */
import * as z from 'zod';
import { text } from './filter';
import { selectorShape, webAddress, type Selector, type Settings } from './settings';
import { anyCase } from './typed';

export const DECISIONS = ['known', 'accepted', 'ignored', 'open'] as const;

/** The minute of the confirmation, a digest of what moved, and a digest of the job, which earlier ids lack. */
export const INCIDENT_ID = /^(\d{8}-\d{4})-([\da-f]{8})(?:-([\da-z]{4})\d*)?$/;

const time = z.iso.datetime({ offset: true });

const common = {
  status: anyCase(DECISIONS),
  link: webAddress.optional(),
  note: text.optional(),
  /** The start of the newest run that its author could see. */
  asOf: time.optional(),
};

const incidentDecisionSchema = z.strictObject({
  id: z.string().trim().regex(INCIDENT_ID, "Expected an incident's id, such as 20260624-1700-5d0c9b1e-k3x9"),
  ...common,
  /** For whoever reads the file. */
  title: text.optional(),
  jobs: z.array(text).optional(),
  repo: text.optional(),
  /** With `symptoms`, these find the incident where the member that gave it its id is not selected. */
  after: time.optional(),
  upTo: time.optional(),
  /** Each with its magnitude when the decision was made. */
  symptoms: z.record(z.string(), z.number()).optional(),
});
export type IncidentDecision = z.output<typeof incidentDecisionSchema>;

const pastDecisionSchema = z.strictObject({
  before: z.union([time, z.iso.date()], 'Expected a date such as 2026-03-01, or an ISO time'),
  ...common,
  ...selectorShape,
});

/** About all that began in the selected series before a time or, from the `accepted` setting, by a run. */
export interface PastDecision extends Selector, Pick<IncidentDecision, keyof typeof common> {
  before?: string;
  run?: string;
}

export type Decision = IncidentDecision | PastDecision;

/** The `accepted` setting is a decision like any other. */
export function acceptedBy({ accepted }: Settings): PastDecision[] {
  return accepted.map(({ reason, ...rest }) => ({ ...rest, status: 'accepted', note: reason }));
}

export const isOfIncident = (decision: Decision): decision is IncidentDecision => 'id' in decision;

/** Chosen by its keys and not by trial, so that a mistake is named. People leave `link:` to fill in later. */
const decisionSchema = z.looseObject({}).transform((given, context): Decision => {
  const filled = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  const { data, error } = ('before' in filled ? pastDecisionSchema : incidentDecisionSchema).safeParse(filled);
  error?.issues.forEach((issue) => context.addIssue({ ...issue }));
  return data ?? z.NEVER;
});

/** A file or a section whose lines are all commented out arrives as null. */
export const triageSchema = z.preprocess(
  (given) => given ?? {},
  z.strictObject({ decisions: z.preprocess((given) => given ?? [], z.array(decisionSchema)) })
);
