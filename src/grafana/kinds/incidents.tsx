import React from 'react';
import { STATUSES } from '../../incidents/incident';
import { INCIDENT_PARTS, type Query } from '../../model/query';
import { MultiSelectField, Row, SelectField, TextField } from '../editor/fields';
import { DetectionFields } from '../editor/queryFields';
import { SeriesEditor } from '../editor/selectionRows';
import { missingJob, type EditorProps, type QueryKind } from './queryKind';

const loadFrames = () => import(/* webpackChunkName: "incidents" */ './incidentFrames');

export const incidents: QueryKind = {
  kind: 'incidents',
  label: 'Incidents',
  description: 'What broke, once for each cause',
  Editor: IncidentsEditor,
  layouts: ['brief', 'summary'],
  missing: missingJob,
  run: async (panel, query) => (await loadFrames()).incidentFrames(panel, query),
  annotate: async (panel, query) => (await loadFrames()).incidentMarks(panel, query),
};

function IncidentsEditor(props: EditorProps) {
  const { incidents: chosen } = props.query;
  const update = (patch: Partial<Query['incidents']>) => props.onChange({ incidents: { ...chosen, ...patch } });
  return (
    <SeriesEditor {...props}>
      <Row>
        <SelectField
          label="Part"
          tooltip="The list, or a part of one incident."
          options={INCIDENT_PARTS}
          value={chosen.part}
          onChange={(part) => update({ part })}
        />
        <TextField label="Incident" placeholder="All" value={chosen.id} onChange={(id) => update({ id })} />
        {chosen.id === '' && (
          <MultiSelectField
            label="Status"
            options={STATUSES}
            value={chosen.statuses}
            onChange={(statuses) => update({ statuses })}
          />
        )}
        <DetectionFields {...props} />
      </Row>
    </SeriesEditor>
  );
}
