import { Combobox, type ComboboxOption } from '@grafana/ui';
import React from 'react';
import { EditorField, type FieldProps } from './editorField';

interface Props<Value extends string> extends FieldProps {
  options: ReadonlyArray<Value | ComboboxOption<Value>>;
  value: Value | undefined;
  placeholder?: string;
  onChange(value: Value): void;
}

/** One of a fixed set of values. */
export function SelectField<Value extends string>({ options, value, placeholder, onChange, ...field }: Props<Value>) {
  const listed = options.map((option) => (typeof option === 'string' ? { label: option, value: option } : option));
  return (
    <EditorField width={16} {...field}>
      {(id) => (
        <Combobox
          id={id}
          options={listed}
          value={value ?? null}
          placeholder={placeholder}
          onChange={(option) => onChange(option.value)}
        />
      )}
    </EditorField>
  );
}
