import { join } from 'node:path';
import { openStorage } from '../../src/node/openStorage';
import { setCloudEnvironment } from '../support/cloudEnvironment';
import { startGcsServer } from '../../dev/support/gcsServer';
import { startWebServer } from '../../dev/support/webServer';
import { BUCKET, describeContract, FOLDER } from './contract';

beforeAll(() => setCloudEnvironment());

describeContract('a directory', async (root) => ({ storage: await openStorage(join(root, BUCKET, FOLDER)) }));

describeContract('GCS, with empty pages and a gzip-stored object', async (root) => {
  const { url, close } = await startGcsServer({
    root: join(root, BUCKET),
    bucket: BUCKET,
    emptyPages: true,
    gzip: /binary$/,
  });
  return { storage: await openStorage(`gs://${BUCKET}/${FOLDER}/`, { endpoint: url }), close };
});

describeContract('a web server', async (root) => {
  const { url, close } = await startWebServer({ root });
  return { storage: await openStorage(`${url}/${BUCKET}/${FOLDER}`), close };
});
