/** Needs rclone 1.65 or later on the PATH: older ones, Debian 12's among them, have no `serve s3`. */
import { join } from 'node:path';
import { openStorage } from '../../src/node/openStorage';
import { setCloudEnvironment } from '../support/cloudEnvironment';
import { Program, startProgram } from '../../dev/support/programs';
import { tempDir } from '../../dev/support/tempDir';
import { BUCKET, describeContract, FOLDER, readText } from './contract';

const KEYS = { AWS_ACCESS_KEY_ID: 'reader', AWS_SECRET_ACCESS_KEY: 'correct-horse' };
const DEMAND_KEYS = ['--auth-key', `${KEYS.AWS_ACCESS_KEY_ID},${KEYS.AWS_SECRET_ACCESS_KEY}`];

function startRclone(root: string, flags: string[] = []): Promise<Program> {
  setCloudEnvironment();
  const args = (port: number) => [
    'serve',
    's3',
    root,
    '--addr',
    `127.0.0.1:${port}`,
    '--config',
    '',
    '--read-only',
    ...flags,
  ];
  return startProgram({ command: 'rclone', args });
}

describeContract('a public S3 bucket', async (root) => {
  const { url, stop } = await startRclone(root);
  return { storage: await openStorage(`s3://${BUCKET}/${FOLDER}`, { endpoint: url }), close: stop };
});

describeContract('a private S3 bucket', async (root) => {
  const { url, stop } = await startRclone(root, DEMAND_KEYS);
  setCloudEnvironment({ ...KEYS, AWS_ENDPOINT_URL: url });
  return { storage: await openStorage(`s3://${BUCKET}/${FOLDER}`), close: stop };
});

describe('S3 credentials', () => {
  let rclone: Program | undefined;
  const open = (bucket = BUCKET) => openStorage(`s3://${bucket}`, { endpoint: rclone!.url });

  beforeAll(async () => {
    rclone = await startRclone(tempDir({ [`${BUCKET}/a.json`]: '{}' }), DEMAND_KEYS);
  });
  afterAll(() => rclone?.stop());

  it('come from the named profile', async () => {
    const credentials = `[ci]\naws_access_key_id = reader\naws_secret_access_key = correct-horse\n`;
    setCloudEnvironment({
      AWS_PROFILE: 'ci',
      AWS_SHARED_CREDENTIALS_FILE: join(tempDir({ credentials }), 'credentials'),
    });
    expect(await readText(await open(), 'a.json')).toBe('{}');
  });

  it('are said to be absent', async () => {
    setCloudEnvironment();
    await expect((await open()).list('')).rejects.toMatchObject({
      fault: 'denied',
      message: expect.stringContaining('no usable credentials'),
    });
  });

  it('are said to be wrong, without being shown', async () => {
    setCloudEnvironment({ ...KEYS, AWS_SECRET_ACCESS_KEY: 'wrong-horse' });
    const error = await (await open()).list('').catch((error) => error);
    expect(error).toMatchObject({ fault: 'denied', message: expect.stringContaining('signature') });
    expect(error.message).not.toContain('horse');
  });

  it('do not turn a mistyped bucket into an empty one', async () => {
    setCloudEnvironment(KEYS);
    await expect((await open('resluts')).list('')).rejects.toMatchObject({ fault: 'missing' });
  });
});
