/** The kinds whose panel is their sheet, and whose editor is a few shared rows. */
import React from 'react';
import { changesSheet, findChanges } from '../../answers/changes';
import { explainNames, namesSheet } from '../../answers/names';
import { listRuns, runsSheet } from '../../answers/runs';
import { checkSlos, sloSheet } from '../../answers/slo';
import { Row } from '../editor/fields';
import { DetectionFields, FoldFields, JobField } from '../editor/queryFields';
import { RunOptions } from '../editor/runOptions';
import { RunSelectionRows } from '../editor/runSelectionRows';
import { SelectionRows } from '../editor/selectionRows';
import { changeAnnotations, runAnnotations } from '../frames/annotations';
import { sheetFrames } from '../frames/sheetFrame';
import { missingJob, missingJobOrMetric, type EditorProps, type QueryKind } from './queryKind';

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
  alertable: true,
  missing: missingJob,
  async run(panel, query) {
    const answer = await findChanges(panel.engine, query, panel.scope);
    const { judged } = answer.counts;
    const whyEmpty = judged > 0 ? `No lasting change was found in ${judged} series.` : undefined;
    return sheetFrames('Changes', changesSheet(answer), panel, answer.warnings, whyEmpty);
  },
  annotate: async ({ engine, scope }, query) => [changeAnnotations((await findChanges(engine, query, scope)).changes)],
};

export const slo: QueryKind = {
  kind: 'slo',
  label: 'SLOs',
  description: 'Headroom and breaches',
  Editor: SeriesEditor,
  alertable: true,
  missing: missingJob,
  async run(panel, query) {
    const answer = await checkSlos(panel.engine, query, panel.scope);
    return sheetFrames('SLOs', sloSheet(answer), panel, answer.warnings);
  },
};

export const runs: QueryKind = {
  kind: 'runs',
  label: 'Runs',
  description: 'Results and versions of runs',
  Editor: RunsEditor,
  missing: missingJob,
  async run(panel, query) {
    const answer = await listRuns(panel.engine, query, panel.scope);
    return sheetFrames('Runs', runsSheet(answer.runs.toReversed()), panel, answer.warnings);
  },
  annotate: async ({ engine, scope }, query) => [runAnnotations((await listRuns(engine, query, scope)).runs)],
};

export const names: QueryKind = {
  kind: 'names',
  label: 'Names',
  description: 'The raw names in each series, and proposed rules',
  Editor: (props) => <SeriesEditor {...props} onMetrics={(metrics) => props.onChange({ metrics })} />,
  missing: missingJobOrMetric,
  async run(panel, query) {
    const answer = await explainNames(panel.engine, query, panel.scope);
    return sheetFrames('Names', namesSheet(answer), panel, answer.warnings);
  },
};

function SeriesEditor({ children, ...props }: React.PropsWithChildren<React.ComponentProps<typeof SelectionRows>>) {
  return (
    <>
      <SelectionRows {...props} />
      {children}
      <RunOptions {...props} />
    </>
  );
}

function RunsEditor(props: EditorProps) {
  const { query, onChange } = props;
  return (
    <>
      <Row>
        <JobField {...props} />
      </Row>
      <RunSelectionRows
        {...props}
        value={query.runs}
        onChange={(patch) => onChange({ runs: { ...query.runs, ...patch } })}
      />
    </>
  );
}
