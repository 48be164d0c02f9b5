import { ConfigSection } from '@grafana/plugin-ui';
import { Stack } from '@grafana/ui';
import React from 'react';
import { TextField } from '../editor/fields';
import { settingOf, splitList, type ConfigProps } from './setting';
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

export function AnalysisSection(props: ConfigProps) {
  const excluded = settingOf(props, 'excludedRuns');
  return (
    <ConfigSection
      title="Changes and SLOs"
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
        <TextField
          label="Excluded runs"
          tooltip="Run ids that every query leaves out."
          width={60}
          placeholder="2068741058296025088, 2069103446102200320"
          value={[excluded.value ?? []].flat().join(', ')}
          error={excluded.problem}
          onChange={(typed) => excluded.set(splitList(typed))}
        />
      </Stack>
    </ConfigSection>
  );
}
