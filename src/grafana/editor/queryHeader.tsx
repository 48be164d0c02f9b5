import type { IconName } from '@grafana/data';
import { Button } from '@grafana/ui';
import React, { useState } from 'react';
import { UserError } from '../../model/problems';
import { migrateQuery } from '../../model/query';
import { queryFromPerfDashLink } from '../../perfdash/link';
import type { EditorProps, QueryKind } from '../kinds/queryKind';
import { kindNamed, QUERY_KINDS } from '../kinds/queryKinds';
import { AlertRule } from './alertRule';
import { Row, RowAction, SelectField } from './fields';
import { PasteBox } from './pasteBox';

const LAYOUT_OPTIONS = [
  { value: 'full', label: 'Full', description: 'Everything, in fields of its own' },
  { value: 'brief', label: 'Brief', description: 'The few columns that fit a small screen' },
  { value: 'summary', label: 'Summary', description: 'One number, or one line' },
] as const;

type Tool = 'link' | 'alert';

/** The kind of query, and tools that unfold under it. */
export function QueryHeader(props: EditorProps) {
  const [open, setOpen] = useState<Tool>();
  const { alertable, layouts } = kindNamed(props.query.kind);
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
        {layouts && (
          <SelectField
            label="Layout"
            options={LAYOUT_OPTIONS.filter(({ value }) => value === 'full' || layouts.includes(value))}
            value={props.query.layout}
            onChange={(layout) => props.onChange({ layout })}
          />
        )}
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

export function KindField({ kinds, query, onChange }: EditorProps & { kinds: QueryKind[] }) {
  return (
    <SelectField
      label="Show"
      width={24}
      options={kinds.map(({ kind, label, description }) => ({ value: kind, label, description }))}
      value={query.kind}
      onChange={(kind) => {
        const { layouts, onChosen } = kindNamed(kind);
        onChange({ layout: layouts?.includes('brief') ? 'brief' : 'full', ...onChosen?.(query), kind });
      }}
    />
  );
}

function PerfDashLink({ consult, query, onChange, onDone }: EditorProps & { onDone(): void }) {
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
