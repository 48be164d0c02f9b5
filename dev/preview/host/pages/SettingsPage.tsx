import type { DataSourceSettings } from '@grafana/data';
import { Alert, Box, Button, Stack, Text } from '@grafana/ui';
import React, { useState } from 'react';
import { lastValueFrom } from 'rxjs';
import type { StoredDataSource } from '../../bootData';
import { boot } from '../boot';
import { backendFetch } from '../services/backendFetch';
import { instanceSettings } from '../services/dataSourceSrv';
import type { Plugin } from '../services/loadPlugin';

const SEVERITIES = ['success', 'warning'] as const;

interface Outcome {
  status?: string;
  message: string;
}

/** The plugin's own config editor. */
export function SettingsPage({ plugin }: { plugin: Plugin }) {
  const [options, setOptions] = useState({
    ...boot.dataSources[0],
    secureJsonFields: {},
  } as unknown as DataSourceSettings);
  const [outcome, setOutcome] = useState<Outcome>();
  const { ConfigEditor } = plugin.components;

  async function saveAndTest(): Promise<Outcome> {
    setOutcome(undefined);
    const { uid, url, jsonData } = options;
    const saving = { url: `/api/datasources/uid/${uid}`, method: 'PUT', data: { url, jsonData } };
    const { data: saved } = await lastValueFrom(backendFetch<StoredDataSource>(saving));
    return new plugin.DataSourceClass(instanceSettings(saved)).testDatasource();
  }

  return (
    <Box element="main" padding={2} maxWidth={120}>
      <Stack direction="column" gap={2}>
        <Text element="h1" variant="h3">
          Data source settings
        </Text>
        <Text color="secondary">The preview keeps these until it stops, and sends no credentials.</Text>
        <div>{ConfigEditor && <ConfigEditor options={options} onOptionsChange={setOptions} />}</div>
        <section aria-label="Outcome">
          {outcome && (
            <Alert severity={SEVERITIES.find((each) => each === outcome.status) ?? 'error'} title={outcome.message} />
          )}
        </section>
        <div>
          <Button onClick={() => saveAndTest().then(setOutcome, setOutcome)}>Save & test</Button>
        </div>
      </Stack>
    </Box>
  );
}
