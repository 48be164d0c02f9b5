import { setDataSourceSrv } from '@grafana/runtime';
import { render, screen } from '@testing-library/react';
import React, { useState } from 'react';
import { choose, fillIn, press } from '../../../test/jest/editing';
import { LazyConfigEditor } from '../editor/editors';
import { readOptions, type SavedOptions } from '../options';
import type { Config } from './setting';

setDataSourceSrv({ getList: () => [{ name: 'Cluster metrics', uid: 'thanos' }] });

async function edit(jsonData: SavedOptions, more: Partial<Config> = {}) {
  const initial = { url: '', secureJsonFields: {}, jsonData, ...more } as Config;
  const saved = jest.fn<void, [Config]>();
  function Host() {
    const [options, setOptions] = useState(initial);
    return <LazyConfigEditor options={options} onOptionsChange={(next) => [saved(next), setOptions(next)]} />;
  }
  render(<Host />);
  await screen.findByText('Job aliases', {}, { timeout: 30_000 });
  return () => saved.mock.lastCall?.[0] ?? initial;
}

test('a whole bucket address fills in source, bucket and path', async () => {
  const config = await edit({});
  await fillIn('Bucket', ' s3://results/ci/logs ');
  expect(readOptions(config().jsonData)).toMatchObject({ source: 's3', bucket: 'results', path: 'ci/logs' });
});

test("a bucket source keeps neither a URL nor a web server's credentials", async () => {
  const config = await edit({ source: 'web', httpHeaderName1: 'X-Key' } as SavedOptions, {
    url: 'http://results.test',
    basicAuth: true,
  });
  await choose('Source', /^Google/);
  expect(config()).toMatchObject({ url: '', basicAuth: false });
  expect(config().jsonData).toEqual({ source: 'gcs' });
});

test('a web source leaves no bucket or key for the routes, and shows viewers no password', async () => {
  const config = await edit(
    { bucket: 'private', authenticationType: 'jwt' },
    { secureJsonFields: { privateKey: true } }
  );
  await choose('Source', /^Web server/);
  await fillIn(/URL/, 'https://me:secret@results.test/logs?token=secret');
  expect(config().jsonData).toEqual({ source: 'web', address: 'https://results.test/logs' });
  expect(config().secureJsonData).toEqual({ privateKey: '' });
});

test('a URL is saved without the spaces round it', async () => {
  const config = await edit({ source: 'web' });
  await fillIn(/URL/, ' https://results.test/logs ');
  expect(config().url).toBe('https://results.test/logs');
});

test('a pasted key goes to the secure settings alone, and a broken one is not echoed', async () => {
  const config = await edit({ bucket: 'results' });
  await choose('Credentials', 'Service account key');
  await fillIn(/^Service account key/, 'SECRET"}');
  await press('Use this key');
  expect(screen.getByRole('alert')).toHaveTextContent(/^This is not JSON. Paste the whole key file, from \{ to \}.$/);
  await fillIn(/^Service account key/, JSON.stringify({ client_email: 'reader@project.test', private_key: 'SECRET' }));
  await press('Use this key');
  expect(config()).toMatchObject({
    jsonData: { authenticationType: 'jwt', clientEmail: 'reader@project.test' },
    secureJsonData: { privateKey: 'SECRET' },
  });
  expect(JSON.stringify(config().jsonData) + document.body.innerHTML).not.toContain('SECRET');
});

test("a Prow config's aliases join those that were typed", async () => {
  const config = await edit({});
  await press('Add alias');
  await fillIn('Alias', 'gce-100');
  await fillIn('Jobs', 'oldest, old');
  await fillIn(
    /^Prow config/,
    'periodics:\n- name: new\n  tags:\n  - "perfDashPrefix: gce-100"\n  - "perfDashJobType: performance"'
  );
  await press('Add its aliases');
  expect(config().jsonData.aliases).toEqual([{ name: 'gce-100', jobs: ['oldest', 'old', 'new'] }]);
});

test('a rule is a draft until it is valid, and then applies to a tried name', async () => {
  const config = await edit({});
  await fillIn('Try a name', 'agent-shelf-north');
  await press('Add rule');
  await fillIn('Rule name', 'shelves');
  expect(screen.queryByRole('alert')).toBeNull();
  await fillIn('Pattern', 'shelf-(\\w+');
  expect(screen.getByRole('alert')).toHaveTextContent('not a valid RE2 pattern');
  expect(config().jsonData.namingRules).toBeUndefined();
  await fillIn('Pattern', 'shelf-\\w+');
  expect(config().jsonData).toMatchObject({ namingRules: [{ name: 'shelves' }], drafts: {} });
  expect(screen.getByRole('status')).toHaveTextContent('Becomes agent-*, by shelves.');
});

test.each([
  '{"name":"rack","pattern":"rack\\\\d+"}',
  '- name: rack\r\n  pattern: rack\\d+',
  'namingRules:\n  - {name: rack, pattern: rack\\d+}',
])('the proposed rule %j can be pasted', async (pasted) => {
  const config = await edit({});
  await fillIn(/^Proposed rule/, pasted);
  await press('Add the pasted rule');
  expect(config().jsonData.namingRules).toEqual([{ name: 'rack', pattern: 'rack\\d+', replacement: '*' }]);
});

test('YAML that is not valid is kept as typed, while the last valid setting stays in force', async () => {
  const config = await edit({ detection: { sensitivity: 'low' } });
  await fillIn(/^Detection/, 'sensitivity: [high');
  expect(screen.getByRole('alert')).toHaveTextContent('not valid YAML');
  expect(config().jsonData).toEqual({ detection: { sensitivity: 'low' }, drafts: { detection: 'sensitivity: [high' } });
  await fillIn(/^Detection/, 'sensitivity: high');
  expect(config().jsonData).toEqual({ detection: { sensitivity: 'high' }, drafts: {} });
});

test('an unquoted build id keeps every digit', async () => {
  const config = await edit({});
  await fillIn(/^Accepted changes/, '- run: 2068741058296025089');
  expect(config().jsonData.accepted).toEqual([{ run: '2068741058296025089' }]);
});

test('a provisioned setting of the wrong shape is shown with its fault, and can be repaired', async () => {
  const config = await edit({ aliases: { aws: 'ci-aws' } });
  expect(screen.getByRole('alert')).toHaveTextContent(/aliases: .*expected array/);
  await fillIn('The alias list, as YAML', '- {name: aws, jobs: ci-aws}');
  expect(screen.getByRole('textbox', { name: 'Jobs' })).toHaveValue('ci-aws');
  expect(config().jsonData.aliases).toHaveLength(1);
});

test('the Prometheus data source is chosen by name, and saved by uid', async () => {
  const config = await edit({ bucket: 'results' });
  await choose('Prometheus', 'Cluster metrics');
  expect(config().jsonData.prometheusUid).toBe('thanos');
});
