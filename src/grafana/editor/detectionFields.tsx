import React from 'react';
import { SENSITIVITIES } from '../../model/settings';
import type { EditorProps } from '../kinds/queryKind';
import { NumberField } from './numberField';
import { SelectField } from './selectField';

const INHERITED = { value: 'inherited', label: 'Default', description: "As in the data source's settings" } as const;

export function DetectionFields({ query: { detection }, onChange }: EditorProps) {
  const { sensitivity, minSize } = detection;
  return (
    <>
      <SelectField
        label="Sensitivity"
        tooltip="Higher finds smaller changes sooner, and more false ones."
        options={[INHERITED, ...SENSITIVITIES]}
        value={sensitivity ?? INHERITED.value}
        onChange={(chosen) =>
          onChange({ detection: { minSize, sensitivity: chosen === INHERITED.value ? undefined : chosen } })
        }
      />
      <NumberField
        label="Minimum size, %"
        placeholder="Default"
        width={16}
        value={minSize === undefined ? undefined : Number((minSize * 100).toPrecision(12))}
        onChange={(percent) =>
          onChange({ detection: { sensitivity, minSize: percent === undefined ? undefined : percent / 100 } })
        }
      />
    </>
  );
}
