import React from 'react';
import { listRuns } from '../../answers/runs';
import { JobField } from '../editor/queryFields';
import { Row } from '../editor/fields';
import { RunSelectionRows } from '../editor/runSelectionRows';
import { withNotices } from '../frames/notices';
import { runAnnotations, runsTable } from '../frames/runFrames';
import { missingJob } from './missing';
import type { EditorProps, QueryKind } from './queryKind';

export const runs: QueryKind = {
  kind: 'runs',
  label: 'Runs',
  description: 'Results and versions of runs',
  Editor: RunsEditor,
  missing: missingJob,
  async run({ engine, scope }, query) {
    const answer = await listRuns(engine, query, scope);
    return withNotices([runsTable(answer.runs)], answer.warnings);
  },
  async annotate({ engine, scope }, query) {
    return [runAnnotations((await listRuns(engine, query, scope)).runs)];
  },
};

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
