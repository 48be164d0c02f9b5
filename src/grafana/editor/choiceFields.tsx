/** Fields that suggest what the data holds, and take anything else too. */
import { Combobox, MultiCombobox, type ComboboxOption } from '@grafana/ui';
import React from 'react';
import { EditorField, type FieldProps } from './editorField';
import { useChoices, type ChoiceSource } from './useChoices';

interface Props<Value> extends FieldProps {
  source: ChoiceSource;
  value: Value;
  placeholder?: string;
  onChange(value: Value): void;
}

export function ChoicesField({ source, value, placeholder = 'All', onChange, ...field }: Props<string[]>) {
  const { options, loading, error } = useChoices(source);
  return (
    <EditorField {...field} error={shownUnder(source, error) ?? field.error}>
      {(id, labelId) => (
        <MultiCombobox
          id={id}
          // Grafana 12.3 ignores the id.
          aria-labelledby={labelId}
          options={options}
          loading={loading}
          value={value}
          placeholder={placeholder}
          createCustomValue
          onChange={(chosen) => onChange(chosen.map((option) => option.value))}
        />
      )}
    </EditorField>
  );
}

/** `also` are offered before the suggestions. */
export function ChoiceField({
  source,
  value,
  placeholder,
  onChange,
  ...props
}: Props<string> & { also?: ComboboxOption[] }) {
  const { also = [], ...field } = props;
  const { options, loading, error } = useChoices(source);
  return (
    <EditorField {...field} error={shownUnder(source, error) ?? field.error}>
      {(id) => (
        <Combobox
          id={id}
          options={[...also, ...options]}
          loading={loading}
          value={value || null}
          placeholder={placeholder}
          createCustomValue
          onChange={(chosen) => onChange(chosen.value)}
        />
      )}
    </EditorField>
  );
}

/** A field's list fails when the field before it is mistyped, and so do all later ones. The cause is said once. */
function shownUnder({ of }: ChoiceSource, error: string | undefined): string | undefined {
  return of === 'jobs' || of === 'metrics' || of === 'runKeys' ? error : undefined;
}
