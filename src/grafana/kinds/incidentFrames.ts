import type { DataFrame } from '@grafana/data';
import { findIncidents, incidentsSheet, rangeText, suspectsOf, type IncidentsAnswer } from '../../answers/incidents';
import { STATUSES, type Incident } from '../../incidents/incident';
import type { Query } from '../../model/query';
import { annotationFrame, type Annotation } from '../frames/annotations';
import { briefSheet, shortRange } from '../frames/brief';
import { emptyFrames, sheetFrames } from '../frames/sheetFrame';
import { tallyFrames } from '../frames/summaries';
import { incidentLink } from '../frames/trendLink';
import { incidentPart, loadExplanation } from './incidentParts';
import type { PanelContext } from './queryKind';

export async function incidentFrames(panel: PanelContext, query: Query): Promise<DataFrame[]> {
  const { id, part } = query.incidents;
  if (part !== 'list' && id.trim() === '') {
    return emptyFrames(query, [], 'Choose an incident on the Overview dashboard.');
  }
  const answer = await find(panel, query);
  return part === 'list' ? listFrames(panel, query, answer) : incidentPart(panel, query, answer);
}

export async function incidentMarks(panel: PanelContext, query: Query): Promise<DataFrame[]> {
  return [annotationFrame((await find(panel, query)).incidents.map(markOf))];
}

async function find(panel: PanelContext, query: Query): Promise<IncidentsAnswer> {
  const { id, part, statuses } = query.incidents;
  const answer = await findIncidents(panel.engine, query, panel.scope, {
    id: id.trim(),
    statuses: STATUSES.filter((each) => statuses.includes(each)),
  });
  // All parts of one incident name the same first candidate. A list of many reads no profile.
  const namesCandidates = id.trim() !== '' && (part === 'list' || part === 'suspects');
  return namesCandidates && answer.incidents.at(0)?.candidates.some(({ touches }) => touches)
    ? (await loadExplanation()).rankedByProfiles(panel, query, answer)
    : answer;
}

async function listFrames(panel: PanelContext, query: Query, answer: IncidentsAnswer) {
  const { judged } = answer.counts;
  if (query.layout === 'summary') {
    return tallyFrames({ ...answer, count: answer.unresolved.open, among: [judged, 'series'], alarm: 'red' });
  }
  const link = await incidentLink(panel, query, answer.incidents);
  const plain = incidentsSheet(answer);
  const full = {
    ...plain,
    columns: plain.columns.map((column) => (column.title === 'Incident' ? { ...column, link } : column)),
  };
  const brief = () =>
    briefSheet(full, [
      'Status',
      { title: 'Incident', minWidth: 380 },
      'Since',
      {
        title: 'Commits',
        value: ({ range }) => shortRange(range.afterCommit, range.upToCommit, range.inferred),
        width: 150,
      },
      { title: 'Note', value: noteOn, width: 260, minWidth: 180, optional: true },
    ]);
  const whyEmpty = judged > 0 ? `No incident was found in ${judged} series.` : undefined;
  return sheetFrames(
    'Incidents',
    query.layout === 'brief' ? brief() : full,
    { panel, query },
    answer.warnings,
    whyEmpty
  );
}

/** What a person would want to know first. */
function noteOn(incident: Incident): string {
  const { reopened, decision, sloAtRisk } = incident;
  return [
    reopened && `worse since it was ${decision?.status}`,
    decision?.note,
    sloAtRisk && 'SLO at risk',
    suspectsOf(incident)[0],
  ]
    .filter(Boolean)
    .join('; ');
}

function markOf(incident: Incident): Annotation {
  const { id, title, status, jobs, range, decision } = incident;
  return {
    time: incident.since,
    title,
    lines: [`${id}, ${status}`, rangeText(incident) ?? '', ...suspectsOf(incident), decision?.note ?? ''],
    tags: [status, ...jobs],
    links: [
      ['First bad run', range.bad.link],
      ['Commit range', range.link],
      ['Decision', decision?.link],
    ],
  };
}
