import type { DataFrame } from '@grafana/data';
import React from 'react';
import { changesSheet, findChanges, type ChangeRow, type ChangesAnswer } from '../../answers/changes';
import type { Sheet } from '../../answers/kind';
import { firstOfEach, verdictText } from '../../answers/wording';
import { isOpen } from '../../incidents/incident';
import type { Query } from '../../model/query';
import { Row } from '../editor/fields';
import { DetectionFields, FoldFields } from '../editor/queryFields';
import { SeriesEditor } from '../editor/selectionRows';
import { changeAnnotations } from '../frames/annotations';
import { briefSheet, seriesInBrief, shortRange } from '../frames/brief';
import { sheetFrames } from '../frames/sheetFrame';
import { tallyFrames } from '../frames/summaries';
import { missingJob, type PanelContext, type QueryKind } from './queryKind';

export const changes: QueryKind = {
  kind: 'changes',
  label: 'Changes',
  description: 'Lasting shifts, the worst first',
  Editor: (props) => (
    <SeriesEditor {...props}>
      <Row>
        <FoldFields {...props} />
        <DetectionFields {...props} />
      </Row>
    </SeriesEditor>
  ),
  layouts: ['brief', 'summary'],
  alertable: true,
  missing: missingJob,
  run: async (panel, query) => changeFrames(panel, query, await findChanges(panel.engine, query, panel.scope)),
  annotate: async ({ engine, scope }, query) => [changeAnnotations((await findChanges(engine, query, scope)).changes)],
};

export async function changeFrames(panel: PanelContext, query: Query, answer: ChangesAnswer): Promise<DataFrame[]> {
  const { judged } = answer.counts;
  if (query.layout === 'summary') {
    const count = answer.changes.filter((row) => isOpen(row) && row.verdict === 'regression').length;
    return tallyFrames({ ...answer, count, among: [judged, 'series'], alarm: 'red' });
  }
  const sheet =
    query.layout === 'brief'
      ? inBrief({ ...changesSheet(answer), rows: oneForEach(answer.changes) }, query)
      : changesSheet(answer);
  const whyEmpty = judged > 0 ? `No lasting change was found in ${judged} series.` : undefined;
  return sheetFrames('Changes', sheet, { panel, query }, answer.warnings, whyEmpty);
}

/** A row for each measurement, at the stat that moved most, the worst first. Two metrics may hold the same numbers. */
export function oneForEach<Row extends ChangeRow>(changes: Row[]): Row[] {
  const isAverage = ({ labels }: Row) => labels.component === 'all-nodes';
  const runOf = ({ job, metric, firstRun }: Row) => JSON.stringify([job, metric, firstRun.id]);
  const explained = new Set(changes.filter((row) => !isAverage(row)).map(runOf));
  // An average over all nodes repeats what its parts show.
  const worstFirst = changes.filter((row) => !isAverage(row) || !explained.has(runOf(row)));
  const measurementOf = (row: Row) => JSON.stringify([row.job, row.metric, row.labels, verdictText(row)]);
  const statOf = new Map(
    firstOfEach(worstFirst, (row) => [measurementOf(row)]).map((row) => [measurementOf(row), row.stat])
  );
  const leading = worstFirst.filter((row) => row.stat === statOf.get(measurementOf(row)));
  return firstOfEach(leading, ({ job, labels, stat, before, after, firstRun }) => [
    job,
    labels,
    stat,
    before,
    after,
    firstRun.id,
  ]);
}

function inBrief(sheet: Sheet<ChangeRow>, query: Query): Sheet<ChangeRow> {
  const firstRun = {
    title: 'Open the first shifted run',
    field: 'firstRunLink',
    url: (row: ChangeRow) => row.firstRun.link,
  };
  return briefSheet(sheet, [
    { title: 'Verdict', width: 105 },
    'Change',
    ...seriesInBrief(sheet.rows, query),
    'Before',
    'After',
    { title: 'Since', link: firstRun },
    { title: 'Commits', value: ({ suspects: { good, bad } }) => shortRange(good.commit, bad.commit), width: 150 },
    { title: 'Reason', value: ({ decision }) => decision?.note, minWidth: 120, optional: true },
  ]);
}
