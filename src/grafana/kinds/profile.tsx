import React from 'react';
import { ChoicesField } from '../editor/choiceFields';
import { Row } from '../editor/fields';
import { JobField } from '../editor/queryFields';
import { missingJob, type EditorProps, type QueryKind } from './queryKind';

export const profile: QueryKind = {
  kind: 'profile',
  label: 'Profile',
  description: "A run's flame graph, or the difference between runs",
  Editor: ProfileEditor,
  layouts: ['summary'],
  missing: missingJob,
  run: async (panel, query) =>
    (await import(/* webpackChunkName: "profile" */ './profileFrames')).profileFrames(panel, query),
};

function ProfileEditor(props: EditorProps) {
  const { consult, query, onChange } = props;
  const runsField = (side: keyof typeof query.profile, label: string, placeholder: string) => (
    <ChoicesField
      label={label}
      placeholder={placeholder}
      source={{ consult, query, of: 'runValues', forKey: 'id' }}
      value={query.profile[side]}
      onChange={(ids) => onChange({ profile: { ...query.profile, [side]: ids } })}
    />
  );
  return (
    <Row>
      <JobField {...props} />
      <ChoicesField
        label="Profile"
        placeholder="The first"
        width={40}
        source={{ consult, query, of: 'profiles' }}
        value={query.metrics}
        onChange={(metrics) => onChange({ metrics })}
      />
      {runsField('runs', 'Runs', 'The newest')}
      {runsField('baseRuns', 'Base runs', 'None')}
    </Row>
  );
}
