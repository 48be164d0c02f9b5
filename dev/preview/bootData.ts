import type { DataSourceJsonData, DataSourcePluginMeta } from '@grafana/data';

/** A data source as Grafana stores it, without its secrets. */
export interface StoredDataSource {
  uid: string;
  name: string;
  type: string;
  url: string;
  jsonData: DataSourceJsonData & Record<string, unknown>;
}

export interface TimeRange {
  from: string;
  to: string;
}

/** What the server tells the page, as `window.previewBootData`. */
export interface BootData {
  plugin: DataSourcePluginMeta;
  dataSources: StoredDataSource[];
  /** In place of the dashboards' own time range. */
  range?: TimeRange;
  /** What Trends opens on, where `range` holds stretches of runs that lie far apart. */
  chartRange?: TimeRange;
  /** Says where the results come from. */
  caption: string;
}

export const PLUGIN_UID = 'perftrends';
export const PROMETHEUS_UID = 'prometheus';
export const PLUGIN_PATH = '/public/plugins/perftrends';
