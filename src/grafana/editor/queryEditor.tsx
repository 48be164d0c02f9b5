import { Stack } from '@grafana/ui';
import React from 'react';
import { kindNamed } from '../kinds/queryKinds';
import { EditorBoundary } from './editorBoundary';
import { QueryHeader } from './queryHeader';
import { useEditorProps, type HostProps } from './useEditorProps';

export function QueryEditor(host: HostProps) {
  return (
    <EditorBoundary watch={host.query}>
      <KindEditor {...host} />
    </EditorBoundary>
  );
}

function KindEditor(host: HostProps) {
  const props = useEditorProps(host);
  const { Editor } = kindNamed(props.query.kind);
  return (
    <Stack direction="column" gap={1.5}>
      <QueryHeader {...props} />
      <EditorBoundary watch={host.query}>
        <Editor {...props} />
      </EditorBoundary>
    </Stack>
  );
}
