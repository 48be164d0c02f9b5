import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { LIMITS } from '../../src/model/limits';
import { UserError } from '../../src/model/problems';
import { openStorage } from '../../src/node/openStorage';
import { setCloudEnvironment } from '../support/cloudEnvironment';
import { startGcsServer } from '../../dev/support/gcsServer';
import { tempDir } from '../../dev/support/tempDir';
import { TestServer } from '../../dev/support/testServer';
import { startWebServer } from '../../dev/support/webServer';
import { namesIn, readText } from './contract';

const root = tempDir({ 'my logs/a.json': '{}' });
let server: TestServer | undefined;

beforeEach(() => setCloudEnvironment());
afterEach(async () => {
  await server?.close();
  server = undefined;
});

it.each([
  [join(root, 'nothing'), 'does not exist'],
  [join(root, 'my logs/a.json'), 'is a file'],
  ['ftp://results.example/logs', 'cannot start with ftp://'],
  ['file://relative/logs', 'three slashes'],
  ['gs://', 'valid bucket'],
  ['s3://key:hush@bucket/logs', 'valid bucket'],
  ['gs://bucket/../other', 'not allowed'],
  ['https://me:hush#1@results.example/', 'not a valid http(s) address'],
])('says what is wrong with the source %s, and repeats no secret', async (source, cause) => {
  const error = await openStorage(source).catch((error) => error);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toContain(cause);
  expect(error.message).not.toContain('hush');
});

describe('a directory', () => {
  it('may be given as a file URL', async () => {
    expect(await readText(await openStorage(pathToFileURL(join(root, 'my logs')).href), 'a.json')).toBe('{}');
  });

  it('follows symbolic links, and keeps a broken one in sight', async () => {
    const links = tempDir();
    symlinkSync(join(root, 'my logs'), join(links, 'job'));
    symlinkSync(join(root, 'my logs/a.json'), join(links, 'b.json'));
    symlinkSync(join(root, 'nothing'), join(links, 'broken.json'));
    const storage = await openStorage(links);
    expect(namesIn(await storage.list(''))).toEqual({ folders: ['job'], files: ['b.json', 'broken.json'] });
    expect(await readText(storage, 'job/a.json')).toBe('{}');
    await expect(storage.read('broken.json')).rejects.toMatchObject({ fault: 'missing' });
  });

  it('refuses an oversize file', async () => {
    const folder = tempDir({ 'huge.json': '' });
    truncateSync(join(folder, 'huge.json'), LIMITS.artifactBytes + 1);
    await expect((await openStorage(folder)).read('huge.json')).rejects.toMatchObject({ fault: 'too-large' });
  });
});

describe('a web address', () => {
  it('signs in with its user and password, and shows neither', async () => {
    server = await startWebServer({ root, login: 'me:hu/sh é' });
    const storage = await openStorage(`${server.url.replace('//', '//me:hu%2Fsh%20é@')}/my logs/`);
    expect(await readText(storage, 'a.json')).toBe('{}');
    expect(storage.address).toBe(`${server.url}/my%20logs`);
  });

  it('does not show a wrong password', async () => {
    server = await startWebServer({ root, login: 'me:right' });
    const storage = await openStorage(server.url.replace('//', '//me:hush@'));
    await expect(storage.list('')).rejects.toThrow(`Access to ${server.url} was denied (HTTP 401).`);
  });

  it('can be read where listing is forbidden', async () => {
    server = await startWebServer({ root, listing: false });
    const storage = await openStorage(server.url);
    expect(await readText(storage, 'my logs/a.json')).toBe('{}');
    await expect(storage.list('my logs')).rejects.toMatchObject({ fault: 'denied' });
  });

  it('is an error, not an empty folder, where nothing is there', async () => {
    server = await startWebServer({ root });
    await expect((await openStorage(`${server.url}/typo`)).list('')).rejects.toThrow('/typo was not found');
  });
});

describe('a GCS bucket', () => {
  it.each([
    ['a URL', (url: string) => `${url}/`],
    ['host and port', (url: string) => new URL(url).host],
    ["the API's path", (url: string) => `${url}/storage/v1`],
  ])('is found by STORAGE_EMULATOR_HOST given as %s', async (_form, spell) => {
    server = await startGcsServer({ root, bucket: 'results' });
    setCloudEnvironment({ STORAGE_EMULATOR_HOST: spell(server.url) });
    const storage = await openStorage('gs://results//my logs/');
    expect(storage.address).toBe('gs://results/my logs');
    expect(namesIn(await storage.list('')).files).toEqual(['a.json']);
  });

  it('is an error, not an empty folder, when mistyped', async () => {
    server = await startGcsServer({ root, bucket: 'results' });
    const storage = await openStorage('gs://resluts', { endpoint: server.url });
    await expect(storage.list('')).rejects.toThrow('The specified bucket does not exist');
  });
});
