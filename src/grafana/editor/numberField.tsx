import React from 'react';
import type { FieldProps } from './editorField';
import { TextField } from './textField';

interface Props extends FieldProps {
  value: number | undefined;
  placeholder?: string;
  min?: number;
  whole?: boolean;
  /** Gets undefined for an empty box. */
  onChange(value: number | undefined): void;
}

export function NumberField({ value, min = 0, whole = false, width = 14, onChange, ...field }: Props) {
  function check(text: string): string | undefined {
    const number = Number(text);
    const fits = number >= min && (whole ? Number.isSafeInteger(number) : Number.isFinite(number));
    return fits || text.trim() === '' ? undefined : `Enter a ${whole ? 'whole ' : ''}number from ${min} up.`;
  }
  return (
    <TextField
      {...field}
      width={width}
      value={value?.toString() ?? ''}
      check={check}
      onChange={(text) => onChange(text.trim() === '' ? undefined : Number(text))}
    />
  );
}
