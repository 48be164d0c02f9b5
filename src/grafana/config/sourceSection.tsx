import { Auth, ConfigSection, ConnectionSettings, convertLegacyAuthProps } from '@grafana/plugin-ui';
import { Stack } from '@grafana/ui';
import React from 'react';
import { Row, SelectField, TextField } from '../editor/fields';
import { isBucket } from '../options';
import { CredentialFields } from './credentialFields';
import { saveOptions, type ConfigProps } from './setting';
import { withAddress, withSource } from './withSource';

const SOURCE_OPTIONS = [
  { value: 'gcs', label: 'Google Cloud Storage', description: "A bucket in Prow's layout, or an index in one" },
  { value: 's3', label: 'Amazon S3 or compatible', description: 'A public bucket' },
  { value: 'web', label: 'Web server', description: 'Folders with directory listings' },
  { value: 'index', label: 'Perf Trends index', description: 'From perftrends serve, or any static server' },
  { value: 'perfdash', label: 'perf-dash', description: 'A running perf-dash' },
] as const;

export function SourceSection(props: ConfigProps) {
  const { options, onOptionsChange } = props;
  const { source = 'gcs' } = options.jsonData;
  return (
    <>
      <ConfigSection title="Results" description="Where the test results are kept.">
        <Stack direction="column" gap={2}>
          <SelectField
            label="Source"
            width={40}
            options={SOURCE_OPTIONS}
            value={source}
            onChange={(chosen) => onOptionsChange(withSource(options, chosen))}
          />
          {isBucket(source) && <BucketFields {...props} />}
          {source === 'gcs' && <CredentialFields {...props} />}
        </Stack>
      </ConfigSection>
      {!isBucket(source) && (
        <>
          <ConnectionSettings
            config={options}
            urlPlaceholder="https://results.example.org/logs"
            onChange={(changed) => onOptionsChange(withAddress(changed))}
          />
          <Auth {...convertLegacyAuthProps({ config: options, onChange: onOptionsChange })} />
        </>
      )}
    </>
  );
}

function BucketFields(props: ConfigProps) {
  const { options, onOptionsChange } = props;
  const { source = 'gcs', bucket = '', path = '', endpoint = '' } = options.jsonData;

  /** Takes a whole `gs://bucket/path` too. */
  function saveBucket(typed: string) {
    const [, scheme, rest] = /^(?:(gs|s3):\/\/)?(.*)$/s.exec(typed.trim()) ?? [];
    const [name, ...folders] = rest.split('/');
    const changed = withSource(options, scheme === 'gs' ? 'gcs' : scheme === 's3' ? 's3' : source);
    onOptionsChange({ ...changed, jsonData: { ...changed.jsonData, bucket: name, path: folders.join('/') || path } });
  }

  return (
    <Row>
      <TextField
        label="Bucket"
        width={28}
        placeholder="kubernetes-ci-logs"
        value={bucket}
        check={(typed) =>
          /^\s*(https?:|file:|[/.~]|\w:\\)/.test(typed) ? "Enter the bucket's name, or gs://bucket/path." : undefined
        }
        onChange={saveBucket}
      />
      <TextField
        label="Path"
        tooltip="The folder that holds the jobs."
        placeholder="logs"
        value={path}
        onChange={(typed) => saveOptions(props, { path: typed.trim() })}
      />
      <TextField
        label="Endpoint"
        tooltip="For a compatible server, or an S3 region other than us-east-1."
        width={36}
        placeholder={source === 'gcs' ? 'https://storage.googleapis.com' : 'https://s3.amazonaws.com'}
        value={endpoint}
        onChange={(typed) => saveOptions(props, { endpoint: typed.trim().replace(/\/$/, '') })}
      />
    </Row>
  );
}
