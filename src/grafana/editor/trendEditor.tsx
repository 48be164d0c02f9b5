import { Checkbox } from '@grafana/ui';
import React from 'react';
import { CENTERS, OVERLAYS } from '../../model/query';
import type { EditorProps } from '../kinds/queryKind';
import { ChoiceField } from './choiceFields';
import { Row, RowAction, SelectField, TextField } from './fields';
import { DetectionFields, FoldFields } from './queryFields';
import { RunOptions } from './runOptions';
import { SelectionRows } from './selectionRows';
import { useFirstLook } from './useFirstLook';

const OVERLAY_LABELS = { levels: 'Fitted levels', slo: 'SLO lines' };
const GROUPINGS = [{ value: '', label: 'No grouping' }, { value: 'day' }, { value: 'week' }];

export function TrendEditor(props: EditorProps) {
  const { consult, query, onChange } = props;
  const { overlays, runGrouping } = query;
  const chooseMetrics = useFirstLook(props);
  return (
    <>
      <SelectionRows {...props} onMetrics={chooseMetrics} />
      <Row>
        <FoldFields {...props} />
        <TextField
          label="Legend"
          tooltip="Text with labels in it: {{job}} {{component}} {{stat}}. By default, the labels that differ."
          placeholder="Automatic"
          value={query.legend}
          onChange={(legend) => onChange({ legend })}
        />
        <RowAction>
          {OVERLAYS.map((overlay) => (
            <Checkbox
              key={overlay}
              label={OVERLAY_LABELS[overlay]}
              value={overlays.includes(overlay)}
              onChange={() =>
                onChange({ overlays: OVERLAYS.filter((each) => overlays.includes(each) !== (each === overlay)) })
              }
            />
          ))}
        </RowAction>
      </Row>
      <RunOptions {...props}>
        <ChoiceField
          label="Group runs by"
          tooltip="Draws each group of runs as one point, in a band from its lowest to its highest."
          placeholder="No grouping"
          source={{ consult, query, of: 'runKeys' }}
          also={GROUPINGS}
          value={runGrouping.by}
          onChange={(by) => onChange({ runGrouping: { ...runGrouping, by } })}
        />
        {runGrouping.by !== '' && (
          <SelectField
            label="Group's center"
            options={CENTERS}
            value={runGrouping.center}
            onChange={(center) => onChange({ runGrouping: { ...runGrouping, center } })}
          />
        )}
        {overlays.includes('levels') && <DetectionFields {...props} />}
      </RunOptions>
    </>
  );
}
