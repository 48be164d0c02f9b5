import { Button, Field, Stack, TextArea } from '@grafana/ui';
import React, { useId, useState } from 'react';
import { messageOf } from '../../model/problems';

interface Props {
  label: string;
  description?: string;
  placeholder?: string;
  /** The button's text. */
  action: string;
  rows?: number;
  /** What it throws is shown, and the text stays in the box. */
  onSubmit(text: string): void | Promise<void>;
}

/** Takes text that is turned into settings, and is not kept itself. */
export function PasteBox({ label, description, placeholder, action, rows = 2, onSubmit }: Props) {
  const id = useId();
  const [text, setText] = useState('');
  const [problem, setProblem] = useState<string>();

  async function submit() {
    try {
      await onSubmit(text);
      setText('');
      setProblem(undefined);
    } catch (error) {
      setProblem(messageOf(error));
    }
  }

  return (
    <Stack direction="column" gap={1}>
      <Field label={label} description={description} invalid={problem !== undefined} error={problem} noMargin>
        <TextArea
          id={id}
          rows={rows}
          spellCheck={false}
          placeholder={placeholder}
          value={text}
          onChange={(event) => setText(event.currentTarget.value)}
        />
      </Field>
      <div>
        <Button variant="secondary" size="sm" disabled={text.trim() === ''} onClick={submit}>
          {action}
        </Button>
      </div>
    </Stack>
  );
}
