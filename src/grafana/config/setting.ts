import type { DataSourcePluginOptionsEditorProps } from '@grafana/data';
import { messageOf } from '../../model/problems';
import { settingsSchema } from '../../model/settings';
import { validate } from '../../model/validate';
import type { SavedOptions, SecureOptions, SettingKey } from '../options';

export type ConfigProps = DataSourcePluginOptionsEditorProps<SavedOptions, SecureOptions>;
export type Config = ConfigProps['options'];

export function saveOptions({ options, onOptionsChange }: ConfigProps, patch: SavedOptions): void {
  onOptionsChange({ ...options, jsonData: { ...options.jsonData, ...patch } });
}

/** One shared setting in the editor. What is not valid yet is saved as a draft, so it is neither lost nor in force. */
export interface Setting {
  /** The draft, if there is one. */
  value: unknown;
  problem?: string;
  /** `also` is saved in the same step. */
  set(value: unknown, also?: SavedOptions): void;
  /** Keeps text that could not be read. */
  setDraft(text: string): void;
}

export function settingOf(props: ConfigProps, key: SettingKey): Setting {
  const { jsonData } = props.options;
  const { [key]: draft, ...otherDrafts } = jsonData.drafts ?? {};
  const value = draft ?? jsonData[key] ?? undefined;
  const asDraft = (given: unknown) => ({ drafts: { ...otherDrafts, [key]: given } });
  return {
    value,
    problem: problemWith(key, value),
    set: (given, also) =>
      saveOptions(props, {
        ...also,
        ...(problemWith(key, given) ? asDraft(given) : { [key]: given, drafts: otherDrafts }),
      }),
    setDraft: (text) => saveOptions(props, asDraft(text)),
  };
}

export function problemWith(key: SettingKey, value: unknown): string | undefined {
  try {
    validate(settingsSchema, { [key]: value }, 'This');
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
