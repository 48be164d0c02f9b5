/** The parts of an incident that say why it happened. Each reads only what it shows. */
import { FieldType, type DataFrame } from '@grafana/data';
import { quantileSorted, range, sort } from 'd3-array';
import { quantityColumn } from '../../answers/columns';
import type { IncidentsAnswer } from '../../answers/incidents';
import type { Sheet } from '../../answers/kind';
import { seriesTitle } from '../../answers/wording';
import { compareAround } from '../../explain/compareAround';
import { explain } from '../../explain/explain';
import { loadIncidentRuns, type IncidentRuns } from '../../explain/incidentRuns';
import { whoMoved, type MovedMembers } from '../../explain/whoMoved';
import { answersOf } from '../../explain/wording';
import { rankByFunctions } from '../../incidents/suspects/rankByFunctions';
import { shortName } from '../../model/profile';
import type { Query } from '../../model/query';
import { grafanaUnit } from '../../model/units';
import { createContext } from '../../series/engine';
import { functionsIn, functionsText, type FunctionEvidence } from '../../series/runProfiles';
import { flameFrame } from '../frames/flameFrame';
import { withNotices } from '../frames/notices';
import { sheetFrames } from '../frames/sheetFrame';
import { tableFrame } from '../frames/tableFrame';
import type { PanelContext } from './queryKind';

const NO_PROFILES = 'The runs on both sides of this incident have no profile.';

/** More points draw a few members among thousands more exactly. */
const SPREAD_POINTS = 1_000;

const incidentRunsOf = ({ engine, scope }: PanelContext, query: Query, { incidents, jobs }: IncidentsAnswer) =>
  loadIncidentRuns(engine, query, incidents[0], jobs, createContext(scope));

export async function explanationPart(
  panel: PanelContext,
  query: Query,
  answer: IncidentsAnswer
): Promise<DataFrame[]> {
  const incidentRuns = await incidentRunsOf(panel, query, answer);
  const { incident, context } = incidentRuns;
  if (query.incidents.part === 'explanation') {
    return withNotices([await explanationFrame(incidentRuns)], context.warnings());
  }
  if (query.incidents.part === 'spread') {
    const first = (await whoMoved(incidentRuns, 1)).map(spreadFrame);
    return withNotices(first, context.warnings(), 'Each series of this incident has one member.');
  }
  const profiles = await compareAround(incidentRuns);
  if (query.incidents.part === 'flame') {
    const first = profiles.slice(0, 1).map(({ metric, before, after }) => flameFrame(metric, after, before));
    return withNotices(first, context.warnings(), NO_PROFILES);
  }
  const sheet = functionsSheet(functionsIn(profiles));
  return sheetFrames(incident.id, sheet, { panel, query }, context.warnings(), functionsText(profiles) || NO_PROFILES);
}

/** With its one incident's candidates in the order that `explain` gives them. */
export async function rankedByProfiles(
  panel: PanelContext,
  query: Query,
  answer: IncidentsAnswer
): Promise<IncidentsAnswer> {
  const [incident] = answer.incidents;
  const functions = functionsIn(await compareAround(await incidentRunsOf(panel, query, answer)));
  return { ...answer, incidents: [{ ...incident, candidates: rankByFunctions(incident.candidates, functions) }] };
}

async function explanationFrame(incidentRuns: IncidentRuns): Promise<DataFrame> {
  return tableFrame(incidentRuns.incident.id, answersOf(await explain(incidentRuns)), [
    { name: 'Question', value: ({ question }) => question, width: 160 },
    { name: 'Answer', value: ({ text }) => text, config: { custom: { wrapText: true, inspect: true } } },
  ]);
}

/** The members in the order of their values. Where a few moved, the two lines part only at their end. */
function spreadFrame(movers: MovedMembers): DataFrame {
  const steps = Math.min(SPREAD_POINTS, Math.max(1, movers.of - 1));
  const ranks = range(steps + 1).map((step) => step / steps);
  const line = (side: 'before' | 'after', fixedColor: string) => {
    const sorted = sort(movers.values[side]);
    const displayNameFromDS = `${seriesTitle(movers)}, ${side}`;
    return {
      name: side,
      type: FieldType.number,
      config: { unit: grafanaUnit(movers.unit), displayNameFromDS, color: { mode: 'fixed', fixedColor } },
      values: ranks.map((rank) => quantileSorted(sorted, rank)),
    };
  };
  const share = {
    name: 'Share of the members',
    type: FieldType.number,
    config: { unit: 'percentunit' },
    values: ranks,
  };
  return { length: ranks.length, fields: [share, line('before', 'blue'), line('after', 'red')] };
}

function functionsSheet(rows: FunctionEvidence[]): Sheet<FunctionEvidence> {
  return {
    rows,
    columns: [
      { title: 'Function', value: ({ name }) => shortName(name), minWidth: 260 },
      quantityColumn('Before', ({ before }) => before),
      quantityColumn('After', ({ after }) => after),
      { title: 'Profile', value: ({ profile }) => profile, minWidth: 240 },
    ],
  };
}
