import { Button } from '@grafana/ui';
import React, { useState } from 'react';
import { UserError } from '../../model/problems';
import { migrateQuery } from '../../model/query';
import { queryFromPerfDashLink } from '../../perfdash/link';
import type { EditorProps, QueryKind } from '../kinds/queryKind';
import { KindField } from './kindField';
import { PasteBox } from './pasteBox';
import { Row, RowAction } from './row';

const TOOLS = [{ label: 'From perf-dash link', icon: 'link', Tool: PerfDashLink }] as const;

/** The kind of query, and tools that unfold under it. */
export function QueryHeader({ kinds, ...props }: EditorProps & { kinds: QueryKind[] }) {
  const [open, setOpen] = useState<(typeof TOOLS)[number]>();
  return (
    <>
      <Row>
        <KindField {...props} kinds={kinds} />
        <RowAction>
          {TOOLS.map((tool) => (
            <Button
              key={tool.label}
              icon={tool.icon}
              size="sm"
              variant="secondary"
              aria-expanded={tool === open}
              onClick={() => setOpen(tool === open ? undefined : tool)}
            >
              {tool.label}
            </Button>
          ))}
        </RowAction>
      </Row>
      {open && <open.Tool {...props} onDone={() => setOpen(undefined)} />}
    </>
  );
}

function PerfDashLink({ consult, query, onChange, onDone }: EditorProps & { onDone(): void }) {
  return (
    <PasteBox
      label="perf-dash link"
      description="Replaces this query with the one that draws the linked graph."
      placeholder="https://perf-dash.k8s.io/#/?jobname=aws-5000Nodes&metriccategoryname=E2E&metricname=LoadResources"
      action="Use this link"
      onSubmit={async (link) => {
        const linked = await consult(async ({ namer }) => queryFromPerfDashLink(link, namer), query);
        if (!linked) {
          throw new UserError('This is not a perf-dash link: it has no jobname.');
        }
        onChange(migrateQuery(linked));
        onDone();
      }}
    />
  );
}
