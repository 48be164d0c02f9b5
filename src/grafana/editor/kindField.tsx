import React from 'react';
import type { EditorProps, QueryKind } from '../kinds/queryKind';
import { SelectField } from './selectField';

export function KindField({ kinds, query, onChange }: EditorProps & { kinds: QueryKind[] }) {
  return (
    <SelectField
      label="Show"
      width={24}
      options={kinds.map(({ kind, label, description }) => ({ value: kind, label, description }))}
      value={query.kind}
      onChange={(kind) => onChange({ ...kinds.find((each) => each.kind === kind)?.onChosen?.(query), kind })}
    />
  );
}
