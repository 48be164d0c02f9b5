import { messageOf } from '../../model/problems';
import { settingsSchema } from '../../model/settings';
import { validate } from '../../model/validate';
import type { SettingKey } from '../options';
import { saveOptions, type ConfigProps } from './configProps';

/** One shared setting in the editor. What is not valid yet is saved as a draft, so it is neither lost nor in force. */
export interface Setting {
  /** The draft, if there is one. */
  value: unknown;
  problem?: string;
  set(value: unknown): void;
  /** Keeps text that could not be read. */
  setDraft(text: string): void;
}

export function settingOf(props: ConfigProps, key: SettingKey): Setting {
  const { jsonData } = props.options;
  const { [key]: draft, ...otherDrafts } = jsonData.drafts ?? {};
  const value = draft ?? jsonData[key] ?? undefined;
  const setDraft = (given: unknown) => saveOptions(props, { drafts: { ...otherDrafts, [key]: given } });
  return {
    value,
    problem: problemWith(key, value),
    set: (given) =>
      problemWith(key, given) ? setDraft(given) : saveOptions(props, { [key]: given, drafts: otherDrafts }),
    setDraft,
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
