import type { IconName } from '@grafana/data';
import { Button } from '@grafana/ui';
import React, { useState } from 'react';
import type { EditorProps } from '../kinds/queryKind';
import { kindNamed, QUERY_KINDS } from '../kinds/queryKinds';
import { AlertRule } from './alertRule';
import { KindField } from './kindField';
import { PerfDashLink } from './perfDashLink';
import { Row, RowAction } from './row';

type Tool = 'link' | 'alert';

/** The kind of query, and tools that unfold under it. */
export function QueryHeader(props: EditorProps) {
  const [open, setOpen] = useState<Tool>();
  const { alertable } = kindNamed(props.query.kind);
  const toggle = (tool: Tool, icon: IconName, label: string) => (
    <Button
      icon={icon}
      size="sm"
      variant="secondary"
      aria-expanded={tool === open}
      onClick={() => setOpen(tool === open ? undefined : tool)}
    >
      {label}
    </Button>
  );
  return (
    <>
      <Row>
        <KindField {...props} kinds={QUERY_KINDS} />
        <RowAction>
          {toggle('link', 'link', 'From perf-dash link')}
          {alertable && toggle('alert', 'bell', 'Alert on this')}
        </RowAction>
      </Row>
      {open === 'link' && <PerfDashLink {...props} onDone={() => setOpen(undefined)} />}
      {open === 'alert' && alertable && <AlertRule {...props} />}
    </>
  );
}
