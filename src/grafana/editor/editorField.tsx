import { Field, Icon, Label, Stack, Tooltip } from '@grafana/ui';
import React, { useId, type ReactElement } from 'react';

export interface FieldProps {
  label: string;
  tooltip?: string;
  /** In Grafana's grid units of 8 pixels. A field shrinks to fit a narrow pane. */
  width?: number;
  error?: string;
}

interface Props extends FieldProps {
  /** Renders the input with the id that the label points at. */
  children(id: string): ReactElement<Record<string, unknown>>;
}

export function EditorField({ label, tooltip, width = 24, error, children }: Props) {
  const id = useId();
  const heading = (
    <Stack gap={0.5} alignItems="flex-start">
      <Label htmlFor={id}>{label}</Label>
      {tooltip && (
        <Tooltip content={tooltip}>
          <Icon name="info-circle" size="sm" aria-label={`About ${label.toLowerCase()}`} />
        </Tooltip>
      )}
    </Stack>
  );
  return (
    <div style={{ width: width * 8, maxWidth: '100%' }}>
      <Field label={heading} invalid={error !== undefined} error={error} noMargin>
        {children(id)}
      </Field>
    </div>
  );
}
