import React from 'react';
import { checkSlos } from '../../answers/slo';
import { RunOptions } from '../editor/runOptions';
import { SelectionRows } from '../editor/selectionRows';
import { withNotices } from '../frames/notices';
import { sloTable } from '../frames/sloTable';
import { missingJob } from './missing';
import type { EditorProps, QueryKind } from './queryKind';

export const slo: QueryKind = {
  kind: 'slo',
  label: 'SLOs',
  description: 'Headroom and breaches',
  Editor: SloEditor,
  alertable: true,
  missing: missingJob,
  async run(panel, query) {
    const { rows, warnings } = await checkSlos(panel.engine, query, panel.scope);
    return withNotices([sloTable(rows, panel)], warnings);
  },
};

function SloEditor(props: EditorProps) {
  return (
    <>
      <SelectionRows {...props} />
      <RunOptions {...props} />
    </>
  );
}
