import { LoadingPlaceholder } from '@grafana/ui';
import React, { lazy, Suspense } from 'react';
import { EditorBoundary } from '../editor/editorBoundary';
import type { ConfigProps } from './configProps';

const ConfigEditor = lazy(async () => ({
  default: (await import(/* webpackChunkName: "config" */ './configEditor')).ConfigEditor,
}));

/** Keeps the settings page, and the YAML library with it, out of what a dashboard loads. */
export function LazyConfigEditor(props: ConfigProps) {
  return (
    <EditorBoundary watch={props.options}>
      <Suspense fallback={<LoadingPlaceholder text="Loading the settings" />}>
        <ConfigEditor {...props} />
      </Suspense>
    </EditorBoundary>
  );
}
