/** The editors that Grafana mounts: of a query, an annotation, a variable and the settings. */
import type { PanelData, ScopedVars } from '@grafana/data';
import { LoadingPlaceholder, Stack } from '@grafana/ui';
import React, { lazy, Suspense, useMemo, type ComponentType } from 'react';
import { MARKS, migrateQuery } from '../../model/query';
import type { ConfigProps } from '../config/setting';
import type { Consult, EditorProps } from '../kinds/queryKind';
import { kindNamed, QUERY_KINDS } from '../kinds/queryKinds';
import type { SavedQuery } from '../options';
import { EditorBoundary, Row, SelectField } from './fields';
import { KindField, QueryHeader } from './queryHeader';

/** What the editors need of the data source. */
export interface Consultable {
  readonly prometheusUid: string;
  consultant(scopedVars?: ScopedVars): Consult;
}

/** What Grafana gives the editor of a panel, a variable or an annotation. */
interface HostProps {
  datasource: Consultable;
  query: SavedQuery;
  data?: PanelData;
  onChange(query: SavedQuery): void;
  onRunQuery(): void;
}

export function QueryEditor(host: HostProps) {
  return <GuardedEditor {...host} Header={QueryHeader} />;
}

export function AnnotationEditor(host: HostProps) {
  return <GuardedEditor {...host} query={{ kind: 'runs', ...host.query }} Header={AnnotationHeader} />;
}

function AnnotationHeader(props: EditorProps) {
  const { query, onChange } = props;
  return (
    <Row>
      <KindField {...props} kinds={QUERY_KINDS.filter(({ annotate }) => annotate)} />
      {query.kind === 'runs' && (
        <SelectField label="Marks" options={MARKS} value={query.marks} onChange={(marks) => onChange({ marks })} />
      )}
    </Row>
  );
}

export function VariableEditor(host: HostProps) {
  // A new variable's query is the empty string.
  return <GuardedEditor {...host} query={{ ...host.query, kind: 'choices' }} />;
}

type KindEditorProps = HostProps & { Header?: ComponentType<EditorProps> };

/** A query that cannot be migrated, or is of no known kind, makes `KindEditor` throw. */
function GuardedEditor(props: KindEditorProps) {
  return (
    <EditorBoundary watch={JSON.stringify(props.query)}>
      <KindEditor {...props} />
    </EditorBoundary>
  );
}

function KindEditor({ datasource, query: saved, data, onChange, onRunQuery, Header }: KindEditorProps) {
  // Each request has new ones, so suggestions are asked for again when a variable changes.
  const scopedVars = data?.request?.scopedVars;
  const consult = useMemo(() => datasource.consultant(scopedVars), [datasource, scopedVars]);
  const query = migrateQuery(saved);
  const props: EditorProps = {
    query,
    consult,
    adHocFilters: data?.request?.filters,
    options: { prometheusUid: datasource.prometheusUid },
    onChange(patch) {
      onChange({ ...saved, ...query, ...patch });
      onRunQuery();
    },
  };
  const { Editor } = kindNamed(query.kind);
  return (
    <Stack direction="column" gap={1.5}>
      {Header && <Header {...props} />}
      <EditorBoundary watch={JSON.stringify(saved)}>
        <Editor {...props} />
      </EditorBoundary>
    </Stack>
  );
}

const ConfigEditor = lazy(async () => ({
  default: (await import(/* webpackChunkName: "config" */ '../config/configEditor')).ConfigEditor,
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
