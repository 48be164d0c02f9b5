import { startCaddy } from '../../dev/support/caddy';
import { openStorage } from '../../src/node/openStorage';
import { BUCKET, describeContract, FOLDER } from './contract';

describeContract("Caddy's file server", async (root) => {
  const { url, stop } = await startCaddy(root);
  return { storage: await openStorage(`${url}/${BUCKET}/${FOLDER}/`), close: stop };
});
