/** Fields that several kinds of query share. */
import React from 'react';
import { FOLDS } from '../../model/series';
import { SENSITIVITIES } from '../../model/settings';
import type { EditorProps } from '../kinds/queryKind';
import { ChoicesField } from './choiceFields';
import { NumberField, SelectField } from './fields';

export function JobField({ consult, query, onChange }: EditorProps) {
  return (
    <ChoicesField
      label="Job"
      placeholder="Choose a job"
      width={44}
      grow
      source={{ consult, query, of: 'jobs' }}
      value={query.jobs}
      onChange={(jobs) => onChange({ jobs })}
    />
  );
}

export function FoldFields({ consult, query, onChange }: EditorProps) {
  return (
    <>
      <SelectField
        label="Across members"
        tooltip="How the pods or nodes of one series become one number in each run."
        options={FOLDS}
        value={query.across}
        onChange={(across) => onChange({ across })}
      />
      <ChoicesField
        label="Group by"
        tooltip="Keeps only these labels, and folds together the series that then look alike."
        placeholder="Every label"
        source={{ consult, query, of: 'labels' }}
        value={query.groupBy}
        onChange={(groupBy) => onChange({ groupBy })}
      />
    </>
  );
}

const INHERITED = { value: 'inherited', label: 'Default', description: "As in the data source's settings" } as const;

export function DetectionFields(props: EditorProps) {
  const { detection } = props.query;
  return (
    <>
      <SelectField
        label="Sensitivity"
        tooltip="Higher finds smaller changes sooner, and more false ones."
        options={[INHERITED, ...SENSITIVITIES]}
        value={detection.sensitivity ?? INHERITED.value}
        onChange={(chosen) =>
          props.onChange({ detection: { ...detection, sensitivity: chosen === INHERITED.value ? undefined : chosen } })
        }
      />
      <MinSizeField {...props} />
    </>
  );
}

export function MinSizeField({ query: { detection }, onChange }: EditorProps) {
  const { minSize } = detection;
  return (
    <NumberField
      label="Minimum size, %"
      placeholder="Default"
      width={16}
      value={minSize === undefined ? undefined : Number((minSize * 100).toPrecision(12))}
      onChange={(percent) =>
        onChange({ detection: { ...detection, minSize: percent === undefined ? undefined : percent / 100 } })
      }
    />
  );
}
