import type { AdHocVariableFilter, DataFrame, DataQueryRequest } from '@grafana/data';
import type { ComponentType } from 'react';
import type { Layout, Query } from '../../model/query';
import type { QueryScope, Engine } from '../../series/engine';
import type { Options, SavedQuery } from '../options';

export interface PanelContext {
  engine: Engine;
  /** The panel's time range, the signal of a superseded query, and progress that the panel shows. */
  scope: QueryScope;
  request: DataQueryRequest<SavedQuery>;
  options: Options;
  /** This data source's, for links to its dashboards. */
  uid: string;
  /** Draws frames while the query is still running. */
  show(partial: DataFrame[]): void;
}

export type Question<Answer> = (engine: Engine, query: Query, scope: QueryScope) => Promise<Answer>;

/** Puts a question to the engine, such as `listChoices`, with variables filled in and no limit in time. */
export type Consult = <Answer>(question: Question<Answer>, query: Query, signal?: AbortSignal) => Promise<Answer>;

export interface EditorProps {
  /** As saved, variables and all. */
  query: Query;
  /** Saves these fields, and runs the query. */
  onChange(patch: Partial<Query>): void;
  consult: Consult;
  /** The dashboard's, as the panel last ran with them. */
  adHocFilters?: AdHocVariableFilter[];
  options: Pick<Options, 'prometheusUid'>;
}

/** One thing that a panel can ask. Register it in `queryKinds.ts`. */
export interface QueryKind {
  /** The saved query's `kind`. */
  kind: string;
  label: string;
  description: string;
  /** The rows under the kind picker; `../editor` has the parts. */
  Editor: ComponentType<EditorProps>;
  /** What to fill in when the user switches to this kind. */
  onChosen?(query: Query): Partial<Query>;
  /** Those that it has beside `full`. A new query gets `brief` where there is one. */
  layouts?: Layout[];
  /** Offers "Alert on this". */
  alertable?: boolean;
  /** What the user has yet to choose, as a sentence. While there is something, the panel shows it and nothing runs. */
  missing?(saved: Query): string | undefined;
  /**
   * Gets the query migrated, with variables and ad hoc filters filled in. `withNotices` attaches warnings.
   * The message of whatever it throws becomes this query's error.
   */
  run(panel: PanelContext, query: Query): Promise<DataFrame[]>;
  /** Answers in place of `run` where it can do so without the results, which may be out of reach. */
  runLive?(panel: Omit<PanelContext, 'engine'>, query: Query): Promise<DataFrame[]> | undefined;
  /** Answers in place of `run` for an annotation query, with `time`, `title`, `text` and `tags` fields. */
  annotate?(panel: PanelContext, query: Query): Promise<DataFrame[]>;
}

export function missingJob({ jobs }: Query): string | undefined {
  return jobs.length === 0 ? 'Choose a job.' : undefined;
}

export function missingJobOrMetric(query: Query): string | undefined {
  return missingJob(query) ?? (query.metrics.length === 0 ? 'Choose a metric.' : undefined);
}
