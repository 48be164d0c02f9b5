import { Stack } from '@grafana/ui';
import React from 'react';
import { EditorBoundary } from '../editor/editorBoundary';
import { useEditorProps, type HostProps } from '../editor/useEditorProps';
import { choices } from '../kinds/choices';

export function VariableEditor(host: HostProps) {
  // A new variable's query is the empty string.
  const query = { ...host.query, kind: choices.kind };
  return (
    <EditorBoundary watch={host.query}>
      <ChoicesEditor {...host} query={query} />
    </EditorBoundary>
  );
}

function ChoicesEditor(host: HostProps) {
  const props = useEditorProps(host);
  return (
    <Stack direction="column" gap={1.5}>
      <choices.Editor {...props} />
    </Stack>
  );
}
