import React from 'react';
import { FOLDS } from '../../model/series';
import type { EditorProps } from '../kinds/queryKind';
import { ChoicesField } from './choiceFields';
import { SelectField } from './selectField';

export function FoldFields({ consult, query, onChange }: EditorProps) {
  return (
    <>
      <SelectField
        label="Across members"
        tooltip="How the pods or nodes of one series become one number in each run."
        options={FOLDS}
        value={query.across}
        onChange={(across) => onChange({ across })}
      />
      <ChoicesField
        label="Group by"
        tooltip="Keeps only these labels, and folds together the series that then look alike."
        placeholder="Every label"
        width={28}
        source={{ consult, query, of: 'labels' }}
        value={query.groupBy}
        onChange={(groupBy) => onChange({ groupBy })}
      />
    </>
  );
}
