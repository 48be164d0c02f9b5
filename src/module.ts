import { DataSourcePlugin } from '@grafana/data';
import { LazyConfigEditor } from './grafana/config/lazyConfigEditor';
import { DataSource } from './grafana/dataSource';
import { QueryEditor } from './grafana/editor/queryEditor';
import type { SavedOptions, SecureOptions } from './grafana/options';
import type { SavedQuery } from './grafana/savedQuery';

export const plugin = new DataSourcePlugin<DataSource, SavedQuery, SavedOptions, SecureOptions>(DataSource)
  .setConfigEditor(LazyConfigEditor)
  .setQueryEditor(QueryEditor);
