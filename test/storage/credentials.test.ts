import { defaultProvider } from '@aws-sdk/credential-provider-node';
import { gcpMetadata } from 'google-auth-library';
import { generateKeyPairSync, verify } from 'node:crypto';
import { join } from 'node:path';
import { openStorage } from '../../src/node/openStorage';
import { setCloudEnvironment } from '../support/cloudEnvironment';
import { startGcsServer } from '../../dev/support/gcsServer';
import { tempDir } from '../../dev/support/tempDir';
import { Handler, startTestServer, TestServer } from '../../dev/support/testServer';
import { readText } from './contract';

jest.mock('@aws-sdk/credential-provider-node', () => ({
  defaultProvider: jest.fn(jest.requireActual('@aws-sdk/credential-provider-node').defaultProvider),
}));

let server: TestServer;

afterEach(() => server.close());

describe('GCS', () => {
  const root = tempDir({ 'a.json': '{}' });
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const KEY_FILE = JSON.stringify({
    type: 'service_account',
    client_email: 'reader@project.example',
    private_key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
  });

  function isSignedToRead(token: string): boolean {
    const [header, claims, signature] = token.split('.');
    const { scope } = JSON.parse(Buffer.from(claims, 'base64url').toString());
    const signed = verify('sha256', Buffer.from(`${header}.${claims}`), publicKey, Buffer.from(signature, 'base64url'));
    return signed && scope.endsWith('/devstorage.read_only');
  }

  async function openBucket(keyFile: string | undefined, authorize?: (token: string) => boolean) {
    setCloudEnvironment(keyFile ? { GOOGLE_APPLICATION_CREDENTIALS: join(tempDir({ key: keyFile }), 'key') } : {});
    server = await startGcsServer({ root, bucket: 'results', authorize });
    return openStorage('gs://results', { endpoint: server.url });
  }

  it('reads a public bucket even where the credentials are broken', async () => {
    expect(await readText(await openBucket('broken'), 'a.json')).toBe('{}');
  });

  it('reads a private bucket with a key file, after one anonymous try', async () => {
    const storage = await openBucket(KEY_FILE, isSignedToRead);
    expect((await storage.list('')).files).toHaveLength(1);
    expect(await readText(storage, 'a.json')).toBe('{}');
    expect(server.requests).toHaveLength(3);
  });

  it('passes on why a key was turned down', async () => {
    const storage = await openBucket(KEY_FILE, () => false);
    await expect(storage.list('')).rejects.toThrow('HTTP 403: The caller does not have access');
  });

  it('does not quote a damaged key file', async () => {
    const storage = await openBucket('{"private_key": hush}', isSignedToRead);
    const error = await storage.list('').catch((error) => error);
    expect(error.message).toContain('not valid JSON');
    expect(error.message).not.toContain('hush');
  });

  it.each([
    [false, 'Could not load the default credentials'],
    [true, 'own identity is not sent'],
  ])('asks no metadata server on behalf of a custom endpoint (on Google Cloud: %s)', async (resident, cause) => {
    const storage = await openBucket(undefined, isSignedToRead);
    Object.assign(process.env, { GCE_METADATA_HOST: server.url, METADATA_SERVER_DETECTION: 'ping-only' });
    gcpMetadata.setGCPResidency(resident);
    await expect(storage.list('')).rejects.toThrow(new RegExp(`Anonymous caller.*no usable credentials.*${cause}`));
    expect(server.requests).toHaveLength(1);
  });
});

describe('S3', () => {
  const KEYS = { AWS_ACCESS_KEY_ID: 'reader', AWS_SECRET_ACCESS_KEY: 'hush' };

  const bucketInIreland: Handler = (_url, { headers }) =>
    /^AWS4-HMAC-SHA256 Credential=reader\/\d+\/eu-west-1\/s3\//.test(headers.authorization ?? '')
      ? { body: headers['x-amz-security-token']?.toString() ?? 'no token' }
      : { status: headers.authorization ? 400 : 403, headers: { 'x-amz-bucket-region': 'eu-west-1' } };

  async function openBucket(variables: NodeJS.ProcessEnv, handle = bucketInIreland) {
    server = await startTestServer(handle);
    setCloudEnvironment({ ...variables, AWS_ENDPOINT_URL_S3: server.url });
    return openStorage('s3://results');
  }

  it('signs for AWS_REGION, with the session token', async () => {
    const storage = await openBucket({ ...KEYS, AWS_REGION: 'eu-west-1', AWS_SESSION_TOKEN: 'session' });
    expect(await readText(storage, 'a.json')).toBe('session');
    expect(server.requests).toHaveLength(2);
  });

  it('learns the region from the reply, once', async () => {
    const storage = await openBucket(KEYS);
    await Promise.all([storage.read('a.json'), storage.read('b.json')]);
    server.requests.length = 0;
    await storage.read('c.json');
    expect(server.requests).toEqual(['/results/c.json']);
  });

  it('stays anonymous after one object is denied', async () => {
    const storage = await openBucket({}, ({ pathname }) =>
      pathname.endsWith('public') ? { body: 'open' } : { status: 403 }
    );
    await expect(storage.read('private')).rejects.toMatchObject({ fault: 'denied' });
    expect(await readText(storage, 'public')).toBe('open');
  });

  it('turns the metadata server off before it looks for credentials for a custom endpoint', async () => {
    const storage = await openBucket({ AWS_EC2_METADATA_DISABLED: 'false' });
    let disabled;
    jest.mocked(defaultProvider).mockImplementationOnce(() => async () => {
      disabled = process.env.AWS_EC2_METADATA_DISABLED;
      throw new Error('None here.');
    });
    await expect(storage.read('a.json')).rejects.toThrow('None here');
    expect(disabled).toBe('true');
  });

  it('says what to install when a private bucket needs the SDK', async () => {
    const storage = await openBucket(KEYS);
    jest.resetModules();
    jest.doMock('@aws-sdk/credential-provider-node', () => {
      throw Object.assign(new Error('Cannot find package'), { code: 'ERR_MODULE_NOT_FOUND' });
    });
    await expect(storage.read('a.json')).rejects.toThrow('Run "npm install @aws-sdk/credential-provider-node"');
  });
});
