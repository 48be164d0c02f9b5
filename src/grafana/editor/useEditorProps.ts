import type { PanelData, ScopedVars } from '@grafana/data';
import { useCallback } from 'react';
import { migrateQuery } from '../../model/query';
import type { Consult, EditorProps } from '../kinds/queryKind';
import type { SavedQuery } from '../savedQuery';

/** What the editors need of the data source. */
export interface Consultable {
  readonly prometheusUid: string;
  consultant(scopedVars?: ScopedVars): Consult;
}

/** What Grafana gives the editor of a panel, a variable or an annotation. */
export interface HostProps {
  datasource: Consultable;
  query: SavedQuery;
  data?: PanelData;
  onChange(query: SavedQuery): void;
  onRunQuery(): void;
}

/** Throws for a query that cannot be migrated, so call it inside an `EditorBoundary`. */
export function useEditorProps({ datasource, query: saved, data, onChange, onRunQuery }: HostProps): EditorProps {
  // Each request has new ones, so suggestions are asked for again when a variable changes.
  const scopedVars = data?.request?.scopedVars;
  const consult = useCallback<Consult>(
    (question, query, signal) => datasource.consultant(scopedVars)(question, query, signal),
    [datasource, scopedVars]
  );
  const query = migrateQuery(saved);
  return {
    query,
    consult,
    options: { prometheusUid: datasource.prometheusUid },
    onChange(patch) {
      onChange({ ...saved, ...query, ...patch });
      onRunQuery();
    },
  };
}
