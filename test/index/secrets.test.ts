import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { builds, latency, wobble } from '../../dev/support/builds';
import { perftrends, perftrendsJson } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { IndexFolder } from '../../src/indexer/indexFolder';
import { readRunsFile } from '../../src/indexer/runsFile';
import * as secrets from '../../src/model/secrets';
import { valuesOf } from '../support/engineOver';
import { startServe } from '../serve/startServe';
import { ask, filesIn, index, plainResults } from './indexes';

let mockIsMasking = true;
jest.mock('../../src/model/secrets', () => {
  const real: typeof secrets = jest.requireActual('../../src/model/secrets');
  return { ...real, withoutSecrets: (run) => (mockIsMasking ? real.withoutSecrets(run) : run) };
});

/** The secrets change, with the number of nodes, where a regression begins. */
const leaky = (runs: number) =>
  tempDir(
    builds(runs, (day) => {
      const [era, level] = day < runs - 8 ? ['old', 100] : ['new', 200];
      const registry = `https://ci:SECRET-${era}@registry.example.com/app`;
      return {
        metadata: { GITHUB_TOKEN: `SECRET-${era}`, registry, nodes: level },
        artifacts: latency(level * wobble(day)),
      };
    })
  );

async function textOfIndex(out: string): Promise<string> {
  const texts = filesIn(out).map(async (path) =>
    path.includes('/runs/')
      ? JSON.stringify(await readRunsFile(new IndexFolder(out), path.slice(out.length + 1)))
      : String(path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path))
  );
  return (await Promise.all(texts)).join();
}

test('secrets in metadata reach no index, answer, report or metric, and are no difference between runs', async () => {
  const [tree, out, report] = [leaky(30), tempDir(), join(tempDir(), 'report.html')];
  const server = await startServe(tree, out);
  await server.ready();
  const incidents = JSON.stringify(await perftrendsJson('incidents', tree));
  await perftrends(['report', tree, '--out', report]);
  const shown = [incidents, readFileSync(report, 'utf8'), await server.metrics(), await textOfIndex(out)];
  await server.stop();
  expect(shown.map((text) => [text.includes('nodes'), text.includes('SECRET')])).toEqual(Array(4).fill([true, false]));
  expect(incidents).not.toMatch(/GITHUB_TOKEN|registry/);
});

test('an index that was written without masking shows none, and a pass cleans its files, with no source', async () => {
  const out = tempDir();
  mockIsMasking = false;
  await index(leaky(130), out).finally(() => (mockIsMasking = true));
  const before = await ask(out);
  expect(await textOfIndex(out)).toContain('SECRET');
  expect(JSON.stringify(before)).not.toContain('SECRET');

  expect((await index(undefined, out)).jobs).toMatchObject([{ rebuilt: 2 }]);
  expect(await textOfIndex(out)).not.toContain('SECRET');
  expect(valuesOf(await ask(out))).toEqual(valuesOf(before));
  expect((await index(undefined, out, { verify: true })).jobs).toMatchObject([{ rebuilt: 0 }]);
});

test('a series that is named after an address loses its login', async () => {
  const tree = tempDir({
    'load/results.json': plainResults({ 'https://ci:SECRET@example.com/a': 1, 'token=short': 2 }),
  });
  const names = (await ask(tree)).series.map(({ labels }) => labels.Name);
  expect(names).toEqual(['https://example.com/a', 'token=short']);
});

test('record writes none', async () => {
  const [from, to] = [tempDir({ 'results.json': plainResults({ login: 1 }) }), tempDir()];
  await perftrendsJson('record', from, '--to', to, '--job', 'load', '--meta', 'api_token=SECRET', '--meta', 'os=linux');
  const { metadata } = JSON.parse(readFileSync(filesIn(to, 'started.json')[0], 'utf8'));
  expect(metadata).toMatchObject({ api_token: '***', os: 'linux' });
});
