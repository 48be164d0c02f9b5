import { Transport } from '../storage/storage';
import { anonymousFirst, Authorize, notInstalled } from './credentials';

/** Requests to Amazon are written for this endpoint, and sent to that of the bucket's region. */
export const AMAZON_S3 = 'https://s3.amazonaws.com';

/** Uses the AWS SDK's chain of credentials once they prove necessary, and learns the region from the replies. */
export function s3Transport(address: string, { customEndpoint }: { customEndpoint: boolean }): Transport {
  let region = process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || 'us-east-1';
  const send = anonymousFirst(address, () => findCredentials(customEndpoint, () => region));
  const inRegion = (url: string) => (customEndpoint ? url : url.replace(AMAZON_S3, regionalEndpoint(region)));

  return async (url, init) => {
    const tried = region;
    const response = await send(inRegion(url), init);
    const told = response.headers.get('x-amz-bucket-region') ?? tried;
    if (response.ok || told === tried || !/^[a-z\d-]+$/.test(told)) {
      return response;
    }
    region = told;
    await response.body?.cancel();
    return send(inRegion(url), init);
  };
}

function regionalEndpoint(region: string): string {
  return `https://s3.${region}.amazonaws.com${region.startsWith('cn-') ? '.cn' : ''}`;
}

async function findCredentials(customEndpoint: boolean, region: () => string): Promise<Authorize> {
  if (customEndpoint) {
    // The machine's own identity is not for other servers. This variable is the SDK's only switch for it.
    process.env.AWS_EC2_METADATA_DISABLED = 'true';
  }
  const [{ defaultProvider }, { AwsV4Signer }] = await Promise.all([
    import('@aws-sdk/credential-provider-node').catch(notInstalled('@aws-sdk/credential-provider-node')),
    import('aws4fetch'),
  ]);
  const credentials = defaultProvider();
  const cache = new Map<string, ArrayBuffer>();
  return async (url) => {
    const { accessKeyId, secretAccessKey, sessionToken } = await credentials();
    const signer = new AwsV4Signer({
      url,
      service: 's3',
      region: region(),
      accessKeyId,
      secretAccessKey,
      sessionToken,
      cache,
    });
    return (await signer.sign()).headers;
  };
}
