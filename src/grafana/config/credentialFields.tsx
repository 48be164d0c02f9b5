import { Button, Stack, Text } from '@grafana/ui';
import React from 'react';
import { SelectField } from '../editor/fields';
import { PasteBox } from '../editor/pasteBox';
import { saveOptions, type ConfigProps } from './setting';
import { readKeyFile, withKey } from './withSource';

const METHODS = [
  { value: 'none', label: 'None: a public bucket' },
  { value: 'jwt', label: 'Service account key' },
  { value: 'gce', label: "The account of Grafana's machine" },
] as const;

/** Credentials for GCS. Grafana's proxy signs with them, and the browser never gets the key back. */
export function CredentialFields(props: ConfigProps) {
  const { options, onOptionsChange } = props;
  const { authenticationType = 'none', clientEmail } = options.jsonData;
  const hasKey = options.secureJsonFields.privateKey || Boolean(options.secureJsonData?.privateKey);

  return (
    <>
      <SelectField
        label="Credentials"
        tooltip="Whoever may query this data source can read the whole bucket. Give the account no other role."
        width={40}
        options={METHODS}
        value={authenticationType}
        // Grafana's proxy knows no type called `none`.
        onChange={(chosen) => saveOptions(props, { authenticationType: chosen === 'none' ? undefined : chosen })}
      />
      {hasKey && (
        <Stack alignItems="center" wrap="wrap">
          <Text>Holds a key for {clientEmail}.</Text>
          <Button variant="secondary" size="sm" onClick={() => onOptionsChange(withKey(options, undefined))}>
            Remove key
          </Button>
        </Stack>
      )}
      {!hasKey && authenticationType === 'jwt' && (
        <PasteBox
          label="Service account key"
          description="Paste the JSON key file. Grafana stores its private key encrypted."
          action="Use this key"
          rows={4}
          onSubmit={(text) => onOptionsChange(withKey(options, readKeyFile(text)))}
        />
      )}
    </>
  );
}
