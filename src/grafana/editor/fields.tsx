/** The plain fields of every editor, and the rows that they stand in. */
import { css } from '@emotion/css';
import type { GrafanaTheme2 } from '@grafana/data';
import {
  Alert,
  Combobox,
  ErrorBoundary,
  Field,
  Icon,
  Input,
  Label,
  MultiCombobox,
  Stack,
  Tooltip,
  useStyles2,
  type ComboboxOption,
} from '@grafana/ui';
import { sum } from 'd3-array';
import React, { useId, useState, type KeyboardEvent, type ReactElement, type ReactNode } from 'react';
import { afterClick } from './afterClick';

/** Fields side by side, which wrap in a narrow pane. */
export function Row({ children }: { children: ReactNode }) {
  return <div className={useStyles2(rowStyle)}>{children}</div>;
}

function rowStyle(theme: GrafanaTheme2): string {
  return css({ display: 'flex', flexWrap: 'wrap', alignItems: 'flex-start', gap: theme.spacing(1) });
}

/** Holds a button level with the inputs beside it, which have a label above them. */
export function RowAction({ children }: { children: ReactNode }) {
  return <div className={useStyles2(actionStyle)}>{children}</div>;
}

function actionStyle(theme: GrafanaTheme2): string {
  return css({
    display: 'flex',
    flexWrap: 'wrap',
    alignItems: 'center',
    gap: theme.spacing(1),
    minHeight: theme.spacing(theme.components.height.md),
    marginTop: theme.spacing(2.375),
  });
}

interface FieldProps {
  label: string;
  tooltip?: string;
  /** In Grafana's grid units of 8 pixels. A field shrinks to fit a narrow pane. */
  width?: number;
  /** Takes the room that its row has left, for long names. */
  grow?: boolean;
  error?: string;
}

export interface InputProps<Value> extends FieldProps {
  value: Value;
  placeholder?: string;
  onChange(value: Value): void;
}

interface EditorFieldProps extends FieldProps {
  /** Renders the input with the id that the label points at. */
  children(id: string, labelId: string): ReactElement<Record<string, unknown>>;
}

export function EditorField({ label, tooltip, width = 24, grow, error, children }: EditorFieldProps) {
  const id = useId();
  const labelId = useId();
  const heading = (
    <Stack gap={0.5} alignItems="flex-start">
      <Label id={labelId} htmlFor={id}>
        {label}
      </Label>
      {tooltip && (
        <Tooltip content={tooltip} placement="top">
          <Icon name="info-circle" size="sm" aria-label={`About ${label.toLowerCase()}`} />
        </Tooltip>
      )}
    </Stack>
  );
  return (
    <div style={{ width: width * 8, maxWidth: '100%', flexGrow: grow ? 1 : 0 }}>
      <Field label={heading} invalid={error !== undefined} error={error} noMargin>
        {children(id, labelId)}
      </Field>
    </div>
  );
}

interface TextProps extends InputProps<string> {
  /** Says what is wrong with the text, which then stays in the box and is not committed. */
  check?(text: string): string | undefined;
}

/** Commits on blur or Enter, so that typing runs no queries. */
export function TextField({ value, placeholder, check, onChange, ...field }: TextProps) {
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
          onBlur={() => afterClick(commit)}
          onKeyDown={(event) => event.key === 'Enter' && commit()}
        />
      )}
    </EditorField>
  );
}

interface NumberProps extends InputProps<number | undefined> {
  min?: number;
  whole?: boolean;
}

/** An empty box is undefined. */
export function NumberField({ value, min = 0, whole = false, width = 14, onChange, ...field }: NumberProps) {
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

type SelectProps<Value extends string> = InputProps<Value> & { options: ReadonlyArray<Value | ComboboxOption<Value>> };

/** One of a fixed set of values. */
export function SelectField<Value extends string>(props: SelectProps<Value>) {
  const { options, value, placeholder, onChange, ...field } = props;
  const listed = options.map((option) => (typeof option === 'string' ? { label: option, value: option } : option));
  return (
    <EditorField width={16} {...field}>
      {(id) => (
        <Combobox
          id={id}
          options={listed}
          value={value}
          placeholder={placeholder}
          onChange={(option) => onChange(option.value)}
        />
      )}
    </EditorField>
  );
}

/** In Grafana's units of 8 pixels. A box that is nearly full cuts each value to a letter, so it grows with them. */
export const widthForValues = (values: string[]) =>
  Math.min(80, Math.max(24, 8 + sum(values, ({ length }) => length + 8)));

/** Any of a fixed set of values; none means all. */
export function MultiSelectField({
  options,
  value,
  onChange,
  ...field
}: InputProps<string[]> & { options: readonly string[] }) {
  return (
    <EditorField width={widthForValues(value)} {...field}>
      {(id, labelId) => (
        <ValuesBox
          id={id}
          labelId={labelId}
          options={options.map((option) => ({ value: option }))}
          value={value}
          placeholder="All"
          onChange={onChange}
        />
      )}
    </EditorField>
  );
}

interface ValuesProps extends Pick<InputProps<string[]>, 'value' | 'placeholder' | 'onChange'> {
  id: string;
  labelId: string;
  options: ComboboxOption[];
  loading?: boolean;
  createCustomValue?: boolean;
}

/** Grafana's box for several values, which by itself takes typed text on Enter only after an arrow key. */
export function ValuesBox({ labelId, onChange, ...box }: ValuesProps) {
  function takeTyped(event: KeyboardEvent) {
    const input = event.target as HTMLInputElement;
    const typed = input.value?.trim();
    if (
      event.key !== 'Enter' ||
      event.nativeEvent.isComposing ||
      !typed ||
      input.getAttribute('aria-activedescendant')
    ) {
      return;
    }
    const meant = box.createCustomValue ? typed : box.options.find(({ value }) => value.includes(typed))?.value;
    if (meant !== undefined) {
      event.stopPropagation();
      onChange([...new Set([...box.value, meant])]);
      // The box empties its text only when it loses focus.
      input.blur();
      input.focus();
    }
  }
  return (
    <div onKeyDownCapture={takeTyped}>
      <MultiCombobox
        {...box}
        // The box measures labels to see how many values fit. Without them it shows too many, and cuts each short.
        value={box.value.map((value) => ({ value, label: value }))}
        // Grafana 12.3 ignores the id.
        aria-labelledby={labelId}
        onChange={(chosen) => onChange(chosen.map((option) => option.value))}
      />
    </div>
  );
}

/** Shows why an editor cannot be drawn, without a stack trace, and tries again when `watch` changes. */
export function EditorBoundary({ watch, children }: { watch: unknown; children: ReactNode }) {
  return (
    <ErrorBoundary dependencies={[watch]}>
      {({ error }) => (error ? <Alert title="This cannot be edited">{error.message}</Alert> : children)}
    </ErrorBoundary>
  );
}
