import React from 'react';
import { findChanges } from '../../answers/changes';
import { DetectionFields, FoldFields } from '../editor/queryFields';
import { Row } from '../editor/fields';
import { RunOptions } from '../editor/runOptions';
import { SelectionRows } from '../editor/selectionRows';
import { changeAnnotations, changesTable } from '../frames/changeFrames';
import { withNotices } from '../frames/notices';
import { missingJob } from './missing';
import type { EditorProps, QueryKind } from './queryKind';

export const changes: QueryKind = {
  kind: 'changes',
  label: 'Changes',
  description: 'Lasting shifts, the worst first',
  Editor: ChangesEditor,
  alertable: true,
  missing: missingJob,
  async run(panel, query) {
    const { changes: found, seriesCount, warnings } = await findChanges(panel.engine, query, panel.scope);
    const whyEmpty = seriesCount > 0 ? `No lasting change was found in ${seriesCount} series.` : undefined;
    return withNotices([changesTable(found, panel)], warnings, whyEmpty);
  },
  async annotate({ engine, scope }, query) {
    return [changeAnnotations((await findChanges(engine, query, scope)).changes)];
  },
};

function ChangesEditor(props: EditorProps) {
  return (
    <>
      <SelectionRows {...props} />
      <Row>
        <FoldFields {...props} />
        <DetectionFields {...props} />
      </Row>
      <RunOptions {...props} />
    </>
  );
}
