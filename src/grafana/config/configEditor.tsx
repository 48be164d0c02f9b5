import { ConfigSection } from '@grafana/plugin-ui';
import { getDataSourceSrv } from '@grafana/runtime';
import { Stack } from '@grafana/ui';
import React from 'react';
import { EditorBoundary, SelectField, TextField } from '../editor/fields';
import { AliasSection } from './aliasSection';
import { AnalysisSection } from './analysisSection';
import { NamingSection } from './namingSection';
import { saveOptions, settingOf, type ConfigProps } from './setting';
import { SourceSection } from './sourceSection';

const SECTIONS = [SourceSection, AliasSection, NamingSection, AnalysisSection, LinkSection];

export function ConfigEditor(props: ConfigProps) {
  return (
    <Stack direction="column" gap={4} maxWidth={100}>
      {SECTIONS.map((Section, index) => (
        <EditorBoundary key={index} watch={props.options}>
          <Section {...props} />
        </EditorBoundary>
      ))}
    </Stack>
  );
}

const ADDRESSES = [
  {
    name: 'runUrl',
    label: 'Run page',
    tooltip: "With {job} and {run} in it. Runs in a bucket link to Kubernetes' Prow by default.",
    placeholder: 'https://ci.example.org/{job}/{run}',
  },
  {
    name: 'repoUrl',
    label: 'Repository',
    tooltip: 'For links to commits. By default, the repository on GitHub that the run names.',
    placeholder: 'https://github.com/kubernetes/kubernetes',
  },
] as const;

function LinkSection(props: ConfigProps) {
  return (
    <ConfigSection title="Links">
      <Stack direction="column" gap={2}>
        {ADDRESSES.map(({ name, ...field }) => {
          const { value = '', problem, set } = settingOf(props, name);
          return (
            <TextField
              key={name}
              {...field}
              width={60}
              value={String(value)}
              error={problem}
              onChange={(typed) => set(typed.trim() || undefined)}
            />
          );
        })}
        <PrometheusField {...props} />
      </Stack>
    </ConfigSection>
  );
}

function PrometheusField(props: ConfigProps) {
  const sources = getDataSourceSrv().getList({ type: 'prometheus' });
  return (
    <SelectField
      label="Prometheus"
      tooltip="For the descheduler's live metrics, and for alert rules."
      width={40}
      options={[{ label: 'None', value: '' }, ...sources.map(({ name, uid }) => ({ label: name, value: uid }))]}
      value={props.options.jsonData.prometheusUid ?? ''}
      onChange={(uid) => saveOptions(props, { prometheusUid: uid || undefined })}
    />
  );
}
