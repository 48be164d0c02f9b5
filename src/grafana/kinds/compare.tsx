import { Checkbox } from '@grafana/ui';
import React from 'react';
import { FoldFields, MinSizeField } from '../editor/queryFields';
import { Row, RowAction, TextField } from '../editor/fields';
import { SeriesEditor } from '../editor/selectionRows';
import { SideRows } from '../editor/sideRows';
import { missingJob, type EditorProps, type QueryKind } from './queryKind';

const RUNS_A_SIDE = 10;

export const compare: QueryKind = {
  kind: 'compare',
  label: 'Comparison',
  description: 'One group of runs against another',
  Editor: CompareEditor,
  layouts: ['brief'],
  // Two sides that select the same runs compare nothing.
  onChosen({ comparison }) {
    const { base, new: next } = comparison;
    const seeded = {
      ...comparison,
      base: { ...base, last: RUNS_A_SIDE, skip: RUNS_A_SIDE },
      new: { ...next, last: RUNS_A_SIDE },
    };
    const isOneSide = comparison.changedAt === undefined && JSON.stringify(base) === JSON.stringify(next);
    return isOneSide ? { comparison: seeded } : {};
  },
  missing(query) {
    const { base, new: next } = query.comparison;
    return base.jobs.length > 0 && next.jobs.length > 0 ? undefined : missingJob(query);
  },
  run: async (panel, query) =>
    (await import(/* webpackChunkName: "compare" */ './comparisonFrames')).comparisonFrames(panel, query),
};

function CompareEditor(props: EditorProps) {
  const { comparison } = props.query;
  return (
    <SeriesEditor {...props}>
      <Row>
        <FoldFields {...props} />
        <MinSizeField {...props} />
        <TextField
          label="Changed at"
          tooltip="Ends the base side and starts the new one. A variable that is empty stands for the middle of the time range."
          value={comparison.changedAt ?? ''}
          onChange={(text) => props.onChange({ comparison: { ...comparison, changedAt: text.trim() || undefined } })}
        />
        <RowAction>
          <Checkbox
            label="Correct p-values for many rows"
            value={comparison.correct}
            onChange={() => props.onChange({ comparison: { ...comparison, correct: !comparison.correct } })}
          />
        </RowAction>
      </Row>
      <SideRows {...props} name="base" />
      <SideRows {...props} name="new" />
    </SeriesEditor>
  );
}
