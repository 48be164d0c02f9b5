import { Alert, ErrorBoundary } from '@grafana/ui';
import React, { type ReactNode } from 'react';

/** Shows why an editor cannot be drawn, without a stack trace, and tries again when `watch` changes. */
export function EditorBoundary({ watch, children }: { watch: unknown; children: ReactNode }) {
  return (
    <ErrorBoundary dependencies={[watch]}>
      {({ error }) => (error ? <Alert title="This cannot be edited">{error.message}</Alert> : children)}
    </ErrorBoundary>
  );
}
