import { ConfigSection } from '@grafana/plugin-ui';
import { Stack } from '@grafana/ui';
import React from 'react';
import { TextField } from '../editor/fields';
import type { SettingKey } from '../options';
import { settingOf, type ConfigProps } from './setting';
import { YamlSetting } from './yamlSetting';

const SLO_EXAMPLE = `- name: Slow lists
  metrics: APIResponsiveness*
  stats: p99
  where: [Verb=LIST]
  limit: 5
  unit: s`;

const ACCEPTED_EXAMPLE = `- jobs: aws-5000Nodes
  run: "2068741058296025088"
  reason: The new cache needs more memory`;

const READER_EXAMPLE = `- files: '*.load.json'
  metric: Load
  jsonata: 'steps.{"name": id, "value": seconds, "unit": "s"}'`;

export function AnalysisSection(props: ConfigProps) {
  return (
    <ConfigSection
      title="Changes, SLOs and readers"
      description="These have the same shape in the configuration file of perftrends serve."
    >
      <Stack direction="column" gap={2}>
        <YamlSetting
          {...props}
          name="slos"
          label="SLOs"
          description="Limits of your own, which add to Kubernetes' official ones and override them."
          example={SLO_EXAMPLE}
        />
        <YamlSetting
          {...props}
          name="detection"
          label="Detection"
          description="Sensitivity (low, normal or high), and the smallest change to report, as a fraction."
          example={'sensitivity: normal\nminSize: 0.05'}
        />
        <YamlSetting
          {...props}
          name="accepted"
          label="Accepted changes"
          description="The baseline starts again at each of these runs."
          example={ACCEPTED_EXAMPLE}
        />
        <WordsSetting
          {...props}
          name="excludedRuns"
          label="Excluded runs"
          tooltip="Run ids that every query leaves out."
          placeholder="2068741058296025088, 2069103446102200320"
        />
        <WordsSetting
          {...props}
          name="splitBy"
          label="Split by"
          tooltip="Keys of the runs' metadata that become labels, so that unlike runs make separate series."
          placeholder="cloud, nodes"
        />
        <YamlSetting
          {...props}
          name="readers"
          label="Readers"
          description="JSONata expressions that turn JSON files of your own into results."
          example={READER_EXAMPLE}
        />
      </Stack>
    </ConfigSection>
  );
}

type WordsProps = ConfigProps & { name: SettingKey; label: string; tooltip: string; placeholder: string };

/** A list of words, with commas or spaces between them. */
function WordsSetting({ name, options, onOptionsChange, ...field }: WordsProps) {
  const { value, problem, set } = settingOf({ options, onOptionsChange }, name);
  return (
    <TextField
      {...field}
      width={60}
      value={[value ?? []].flat().join(', ')}
      error={problem}
      onChange={(typed) => set(typed.match(/[^\s,]+/g) ?? [])}
    />
  );
}
