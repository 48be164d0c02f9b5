import { setCloudEnvironment } from '../../test/support/cloudEnvironment';
import { AMAZON_S3, s3Transport } from './credentialsForS3';

/** Stands in for the network, so nothing is sent. */
const network = jest.spyOn(globalThis, 'fetch');

async function hostsAskedWhenTold(region: string): Promise<string[]> {
  setCloudEnvironment();
  network.mockReset().mockImplementation(async (url) => {
    const status = String(url).includes(region) ? 200 : 301;
    return new Response(null, { status, headers: { 'x-amz-bucket-region': region } });
  });
  const transport = s3Transport('s3://results', { customEndpoint: false });
  for (const file of ['a', 'b']) {
    await transport(`${AMAZON_S3}/results/${file}`, new AbortController());
  }
  return network.mock.calls.map(([url]) => new URL(String(url)).host);
}

it("moves to the endpoint of the bucket's region, and stays there", async () => {
  expect(await hostsAskedWhenTold('eu-west-1')).toEqual([
    's3.us-east-1.amazonaws.com',
    's3.eu-west-1.amazonaws.com',
    's3.eu-west-1.amazonaws.com',
  ]);
});

it('does not let a reply name another host as its region', async () => {
  expect(new Set(await hostsAskedWhenTold('other.example/'))).toEqual(new Set(['s3.us-east-1.amazonaws.com']));
});
