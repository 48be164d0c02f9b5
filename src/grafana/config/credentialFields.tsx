import { Button, Stack, Text } from '@grafana/ui';
import React from 'react';
import * as z from 'zod';
import { UserError } from '../../model/problems';
import { validate } from '../../model/validate';
import { PasteBox } from '../editor/pasteBox';
import { SelectField } from '../editor/selectField';
import { saveOptions, type ConfigProps } from './configProps';

const METHODS = [
  { value: 'none', label: 'None: a public bucket' },
  { value: 'jwt', label: 'Service account key' },
  { value: 'gce', label: "The account of Grafana's machine" },
] as const;

const keyFileSchema = z.object({ client_email: z.string(), private_key: z.string(), token_uri: z.string().optional() });

/** Credentials for GCS. Grafana's proxy signs with them, and the browser never gets the key back. */
export function CredentialFields(props: ConfigProps) {
  const { options, onOptionsChange } = props;
  const { authenticationType = 'none', clientEmail } = options.jsonData;
  const hasKey = options.secureJsonFields.privateKey || Boolean(options.secureJsonData?.privateKey);

  function saveKey(key: Partial<z.output<typeof keyFileSchema>>) {
    onOptionsChange({
      ...options,
      jsonData: { ...options.jsonData, clientEmail: key.client_email, tokenUri: key.token_uri },
      secureJsonData: { ...options.secureJsonData, privateKey: key.private_key ?? '' },
      secureJsonFields: { ...options.secureJsonFields, privateKey: false },
    });
  }

  return (
    <>
      <SelectField
        label="Credentials"
        tooltip="Whoever may query this data source can read the whole bucket. Give the account no other role."
        width={40}
        options={METHODS}
        value={authenticationType}
        onChange={(chosen) => saveOptions(props, { authenticationType: chosen })}
      />
      {hasKey && (
        <Stack alignItems="center" wrap="wrap">
          <Text>Holds a key for {clientEmail}.</Text>
          <Button variant="secondary" size="sm" onClick={() => saveKey({})}>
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
          onSubmit={(text) => saveKey(validate(keyFileSchema, parseKeyFile(text), 'The key file'))}
        />
      )}
    </>
  );
}

function parseKeyFile(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch {
    // The parser's own message would quote the secret.
    throw new UserError('This is not JSON. Paste the whole key file, from { to }.');
  }
}
