import { Stack } from '@grafana/ui';
import React from 'react';
import { kindNamed, QUERY_KINDS } from '../kinds/queryKinds';
import { EditorBoundary } from './editorBoundary';
import { KindField } from './kindField';
import { useEditorProps, type HostProps } from './useEditorProps';

export function AnnotationEditor(host: HostProps) {
  return (
    <EditorBoundary watch={host.query}>
      <KindEditor {...host} query={{ kind: 'runs', ...host.query }} />
    </EditorBoundary>
  );
}

function KindEditor(host: HostProps) {
  const props = useEditorProps(host);
  const { Editor } = kindNamed(props.query.kind);
  return (
    <Stack direction="column" gap={1.5}>
      <KindField {...props} kinds={QUERY_KINDS.filter(({ annotate }) => annotate)} />
      <Editor {...props} />
    </Stack>
  );
}
