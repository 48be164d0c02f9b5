import React from 'react';
import { explainNames } from '../../answers/names';
import { RunOptions } from '../editor/runOptions';
import { SelectionRows } from '../editor/selectionRows';
import { namesTable } from '../frames/namesTable';
import { withNotices } from '../frames/notices';
import { missingJobOrMetric } from './missing';
import type { EditorProps, QueryKind } from './queryKind';

export const names: QueryKind = {
  kind: 'names',
  label: 'Names',
  description: 'The raw names in each series, and proposed rules',
  Editor: NamesEditor,
  missing: missingJobOrMetric,
  async run({ engine, scope }, query) {
    const answer = await explainNames(engine, query, scope);
    return withNotices([namesTable(answer)], answer.warnings);
  },
};

function NamesEditor(props: EditorProps) {
  return (
    <>
      <SelectionRows {...props} onMetrics={(metrics) => props.onChange({ metrics })} />
      <RunOptions {...props} />
    </>
  );
}
