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
  /** Where the text waits until it is submitted. By default it is kept nowhere, as a secret needs. */
  kept?: [text: string, keep: (text: string) => void];
  /** What it throws is shown, and the text stays in the box. It must empty `kept` itself. */
  onSubmit(text: string): void | Promise<void>;
}

/** Takes text that is turned into settings. */
export function PasteBox({ label, description, placeholder, action, rows = 2, kept, onSubmit }: Props) {
  const id = useId();
  const [ownText, setOwnText] = useState('');
  const [text, setText] = kept ?? [ownText, setOwnText];
  const [problem, setProblem] = useState<string>();

  async function submit() {
    try {
      await onSubmit(text);
      setOwnText('');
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
