import React, { type ReactNode } from 'react';
import type { RunSelection } from '../../model/query';
import type { EditorProps } from '../kinds/queryKind';
import { ChoicesField } from './choiceFields';
import { NumberField, Row } from './fields';
import { FilterRows } from './filterRows';

interface Props extends Pick<EditorProps, 'consult' | 'query'> {
  value: RunSelection;
  onChange(patch: Partial<RunSelection>): void;
  /** How many runs are taken where no number is given. */
  byDefault?: string;
  /** More fields for the first row. */
  children?: ReactNode;
}

export function RunSelectionRows({ consult, query, value, onChange, byDefault = 'All', children }: Props) {
  return (
    <>
      <Row>
        <NumberField
          label="Newest runs"
          tooltip="Only so many runs of each job, counted back from the end of the time range."
          placeholder={byDefault}
          min={1}
          whole
          value={value.last}
          onChange={(last) => onChange({ last })}
        />
        <ChoicesField
          label="Exclude runs"
          placeholder="None"
          width={28}
          source={{ consult, query, of: 'runValues', forKey: 'id' }}
          value={value.exclude}
          onChange={(exclude) => onChange({ exclude })}
        />
        {children}
      </Row>
      <FilterRows
        consult={consult}
        query={query}
        on="runs"
        filters={value.filters}
        onChange={(filters) => onChange({ filters })}
      />
    </>
  );
}
