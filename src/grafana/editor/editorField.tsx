import { Field, Icon, Label, Stack, Tooltip } from '@grafana/ui';
import React, { useId, type ReactElement } from 'react';

export interface FieldProps {
  label: string;
  tooltip?: string;
  /** In Grafana's grid units of 8 pixels. A field shrinks to fit a narrow pane. */
  width?: number;
  /** Takes the room that its row has left, for long names. */
  grow?: boolean;
  error?: string;
}

interface Props extends FieldProps {
  /** Renders the input with the id that the label points at. */
  children(id: string, labelId: string): ReactElement<Record<string, unknown>>;
}

export function EditorField({ label, tooltip, width = 24, grow, error, children }: Props) {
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
