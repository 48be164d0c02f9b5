import { css } from '@emotion/css';
import { Field, TextArea } from '@grafana/ui';
import React, { useId, useState } from 'react';
import { stringify } from 'yaml';
import { parseYaml } from '../../model/parseYaml';
import { messageOf } from '../../model/problems';
import { afterClick } from '../editor/afterClick';
import type { SettingKey } from '../options';
import { problemWith, settingOf, type ConfigProps } from './setting';

const monospace = css({ fontFamily: 'monospace' });

interface Props extends ConfigProps {
  name: SettingKey;
  label: string;
  description?: string;
  example?: string;
}

/** A setting written as it is in `perftrends serve`'s configuration file. */
export function YamlSetting({ name, label, description, example, ...config }: Props) {
  const id = useId();
  const { value, set, setDraft } = settingOf(config, name);
  const saved = typeof value === 'string' ? value : value === undefined ? '' : stringify(value);
  const [typed, setTyped] = useState<string>();
  const problem = problemIn(name, saved);

  function commit(text: string) {
    if (problemIn(name, text)) {
      setDraft(text);
    } else {
      set(parseYaml(text));
    }
    setTyped(undefined);
  }

  return (
    <Field label={label} description={description} invalid={problem !== undefined} error={problem} noMargin>
      <TextArea
        id={id}
        className={monospace}
        rows={Math.min(16, Math.max(...[saved, example ?? ''].map((text) => text.split('\n').length)) + 1)}
        spellCheck={false}
        placeholder={example}
        value={typed ?? saved}
        onChange={(event) => setTyped(event.currentTarget.value)}
        onBlur={() => typed !== undefined && afterClick(() => commit(typed))}
      />
    </Field>
  );
}

function problemIn(name: SettingKey, text: string): string | undefined {
  try {
    return problemWith(name, parseYaml(text));
  } catch (error) {
    return messageOf(error);
  }
}
