import { DataSourcePlugin } from '@grafana/data';
import { DataSource } from './grafana/dataSource';
import { LazyConfigEditor, QueryEditor } from './grafana/editor/editors';
import type { SavedOptions, SavedQuery, SecureOptions } from './grafana/options';

export const plugin = new DataSourcePlugin<DataSource, SavedQuery, SavedOptions, SecureOptions>(DataSource)
  .setConfigEditor(LazyConfigEditor)
  .setQueryEditor(QueryEditor);
