import React from 'react';
import { UserError } from '../../model/problems';
import { migrateQuery } from '../../model/query';
import { queryFromPerfDashLink } from '../../perfdash/link';
import type { EditorProps } from '../kinds/queryKind';
import { PasteBox } from './pasteBox';

export function PerfDashLink({ consult, query, onChange, onDone }: EditorProps & { onDone(): void }) {
  async function follow(link: string) {
    const linked = await consult(async ({ namer }) => queryFromPerfDashLink(link, namer), query);
    if (!linked) {
      throw new UserError('This is not a perf-dash link: it has no jobname.');
    }
    onChange(migrateQuery(linked));
    onDone();
  }
  return (
    <PasteBox
      label="perf-dash link"
      description="Replaces this query with the one that draws the linked graph."
      placeholder="https://perf-dash.k8s.io/#/?jobname=aws-5000Nodes&metriccategoryname=E2E&metricname=LoadResources"
      action="Use this link"
      onSubmit={follow}
    />
  );
}
