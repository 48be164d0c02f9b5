import type { DataSourcePluginOptionsEditorProps } from '@grafana/data';
import type { SavedOptions, SecureOptions } from '../options';

export type ConfigProps = DataSourcePluginOptionsEditorProps<SavedOptions, SecureOptions>;
export type Config = ConfigProps['options'];

export function saveOptions({ options, onOptionsChange }: ConfigProps, patch: SavedOptions): void {
  onOptionsChange({ ...options, jsonData: { ...options.jsonData, ...patch } });
}
