import { Button, IconButton, Stack } from '@grafana/ui';
import React from 'react';
import { OPERATORS, type Filter } from '../../model/filter';
import type { EditorProps } from '../kinds/queryKind';
import { ChoiceField, ChoicesField } from './choiceFields';
import { Row, RowAction, SelectField } from './fields';

const SUBJECTS = {
  series: { keys: 'labels', values: 'labelValues', label: 'Label', noun: 'label filter' },
  runs: { keys: 'runKeys', values: 'runValues', label: 'Run key', noun: 'run filter' },
} as const;

interface Props extends Pick<EditorProps, 'consult' | 'query'> {
  on: keyof typeof SUBJECTS;
  filters: Filter[];
  onChange(filters: Filter[]): void;
}

export function FilterRows({ consult, query, on, filters, onChange }: Props) {
  const subject = SUBJECTS[on];
  const update = (index: number, patch: Partial<Filter>) =>
    onChange(filters.with(index, { ...filters[index], ...patch }));
  return (
    <Stack direction="column" alignItems="stretch" gap={1}>
      {filters.map(({ label, operator, values }, index) => (
        <Row key={index}>
          <ChoiceField
            label={subject.label}
            source={{ consult, query, of: subject.keys }}
            value={label}
            onChange={(chosen) => update(index, { label: chosen, values: [] })}
          />
          <SelectField
            label="Operator"
            width={10}
            options={OPERATORS}
            value={operator}
            onChange={(chosen) => update(index, { operator: chosen })}
          />
          <ChoicesField
            label={operator.endsWith('~') ? 'Patterns' : 'Values'}
            width={36}
            source={{ consult, query, of: subject.values, forKey: label }}
            value={values}
            onChange={(chosen) => update(index, { values: chosen })}
          />
          <RowAction>
            <IconButton
              name="trash-alt"
              tooltip={`Remove ${subject.noun} ${label}`}
              onClick={() => onChange(filters.toSpliced(index, 1))}
            />
          </RowAction>
        </Row>
      ))}
      <Row>
        <Button
          icon="plus"
          size="sm"
          variant="secondary"
          onClick={() => onChange([...filters, { label: '', operator: '=', values: [] }])}
        >
          Add {subject.noun}
        </Button>
      </Row>
    </Stack>
  );
}
