import { Input } from '@grafana/ui';
import React, { useState } from 'react';
import { EditorField, type FieldProps } from './editorField';

interface Props extends FieldProps {
  value: string;
  placeholder?: string;
  /** Says what is wrong with the text, which then stays in the box and is not committed. */
  check?(text: string): string | undefined;
  onChange(value: string): void;
}

/** Commits on blur or Enter, so that typing runs no queries. */
export function TextField({ value, placeholder, check, onChange, ...field }: Props) {
  const [draft, setDraft] = useState<string>();
  const [problem, setProblem] = useState<string>();

  function commit() {
    if (draft === undefined) {
      return;
    }
    const found = check?.(draft);
    setProblem(found);
    if (found === undefined) {
      setDraft(undefined);
      if (draft !== value) {
        onChange(draft);
      }
    }
  }

  return (
    <EditorField {...field} error={problem ?? field.error}>
      {(id) => (
        <Input
          id={id}
          value={draft ?? value}
          placeholder={placeholder}
          onChange={(event) => setDraft(event.currentTarget.value)}
          onBlur={commit}
          onKeyDown={(event) => event.key === 'Enter' && commit()}
        />
      )}
    </EditorField>
  );
}
