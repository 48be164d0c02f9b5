import React from 'react';
import type { EditorProps } from '../kinds/queryKind';
import { ChoicesField } from './choiceFields';

export function JobField({ consult, query, onChange }: EditorProps) {
  return (
    <ChoicesField
      label="Job"
      placeholder="Choose a job"
      width={44}
      grow
      source={{ consult, query, of: 'jobs' }}
      value={query.jobs}
      onChange={(jobs) => onChange({ jobs })}
    />
  );
}
