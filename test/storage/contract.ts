/** What every storage must do, whatever stands behind it. */
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { Listing, Storage } from '../../src/storage/storage';
import { tempDir } from '../../dev/support/tempDir';

export interface Opened {
  storage: Storage;
  close?: () => Promise<void>;
}

/** The tree is in `ROOT/BUCKET/FOLDER`. */
export const BUCKET = 'results';
export const FOLDER = 'ci logs';

const ODD_NAMES = [
  'a b',
  'a+b',
  '12:30:00+02:00',
  'a#b',
  '100%',
  '%23',
  'a%2Fb',
  'a?b=c&d',
  `<i>"it's" (1)*`,
  'größe-測定-🚀',
  '__proto__',
  'a..b',
  'long-name-'.repeat(12),
];
/** Many folders and many files are kept apart, because rclone 1.73 pages in a circle over 1,000 of each in one folder. */
const MANY = Array.from({ length: 1205 }, (_, index) => String(index));
const BINARY = Uint8Array.from({ length: 300_000 }, (_, index) => (index * 7) % 256);
const MODIFIED = new Date('2026-03-04T05:06:00Z');

let tree: string | undefined;

function makeTree(): string {
  const files = {
    'job/latest-build.txt': '12',
    'job/12/artifacts/binary': BINARY,
    'job/12/artifacts/empty': '',
    'job-2/1/started.json': '{}',
    ...Object.fromEntries(ODD_NAMES.map((name) => [`odd/${name}/${name}.json`, name])),
    ...Object.fromEntries(MANY.map((name) => [`many/${name}/started.json`, '{}'])),
    ...Object.fromEntries(MANY.map((name) => [`flat/${name}.txt`, name])),
    'many/latest-build.txt': '1204',
    'flat/nested/a.json': '{}',
  };
  const inFolder = Object.entries(files).map(([name, content]) => [join(BUCKET, FOLDER, name), content]);
  const root = tempDir({ ...Object.fromEntries(inFolder), [`${BUCKET}/outside.txt`]: 'not for this storage' });
  utimesSync(join(root, BUCKET, FOLDER, 'job/latest-build.txt'), MODIFIED, MODIFIED);
  return root;
}

export function namesIn({ folders, files }: Listing): { folders: string[]; files: string[] } {
  return { folders: [...folders].sort(), files: files.map(({ name }) => name).sort() };
}

export async function readText(storage: Storage, file: string): Promise<string> {
  return new TextDecoder().decode(await storage.read(file));
}

export function describeContract(title: string, open: (root: string) => Promise<Opened>): void {
  describe(title, () => {
    let opened: Opened | undefined;
    let storage: Storage;

    beforeAll(async () => {
      opened = await open((tree ??= makeTree()));
      storage = opened.storage;
    });
    afterAll(() => opened?.close?.());

    it('lists the root', async () => {
      expect(namesIn(await storage.list(''))).toEqual({ folders: ['flat', 'job', 'job-2', 'many', 'odd'], files: [] });
    });

    it('lists direct children only, with the size and time of files', async () => {
      expect(await storage.list('job')).toEqual({
        folders: ['12'],
        files: [{ name: 'latest-build.txt', size: 2, modified: MODIFIED.getTime() }],
      });
    });

    it('lists each of over 1,000 folders once', async () => {
      expect(namesIn(await storage.list('many'))).toEqual({ folders: [...MANY].sort(), files: ['latest-build.txt'] });
    });

    it('lists each of over 1,000 files once', async () => {
      expect(namesIn(await storage.list('flat'))).toEqual({
        folders: ['nested'],
        files: MANY.map((name) => `${name}.txt`).sort(),
      });
    });

    it('lists folders with odd names', async () => {
      expect(namesIn(await storage.list('odd')).folders).toEqual([...ODD_NAMES].sort());
    });

    it.each(ODD_NAMES)('lists and reads inside a folder named %s', async (name) => {
      expect(namesIn(await storage.list(`odd/${name}`))).toEqual({ folders: [], files: [`${name}.json`] });
      expect(await readText(storage, `odd/${name}/${name}.json`)).toBe(name);
    });

    it('reads bytes as they are', async () => {
      expect(Buffer.compare(await storage.read('job/12/artifacts/binary'), BINARY)).toBe(0);
      expect(await storage.read('job/12/artifacts/empty')).toHaveLength(0);
    });

    it('reads many files at once', async () => {
      const names = MANY.slice(0, 100);
      expect(await Promise.all(names.map((name) => readText(storage, `flat/${name}.txt`)))).toEqual(names);
    });

    it.each(['nothing', 'jo', 'job/13/artifacts', 'job/latest-build.txt'])(
      'lists %s, which is no folder, as empty',
      async (folder) => {
        expect(await storage.list(folder)).toEqual({ folders: [], files: [] });
      }
    );

    it.each(['job/nothing.json', 'nothing/a.json', 'job/12'])('says that the file %s is missing', async (file) => {
      await expect(storage.read(file)).rejects.toMatchObject({
        fault: 'missing',
        message: expect.stringContaining(file),
      });
    });

    it.each(['../outside.txt', 'job/../../outside.txt', './../outside.txt', '%2e%2e/outside.txt', '..%2Foutside.txt'])(
      'does not leave its root for %s',
      async (file) => {
        await expect(storage.read(file)).rejects.toMatchObject({ fault: 'missing' });
      }
    );

    it('does not list above its root', async () => {
      await expect(storage.list('..')).rejects.toMatchObject({ fault: 'missing' });
    });

    it.each(['before', 'after'])("rejects with the signal's reason when aborted %s it starts", async (when) => {
      const controller = new AbortController();
      const reason = new Error('Superseded.');
      if (when === 'before') {
        controller.abort(reason);
      }
      const calls = [storage.list('many', controller.signal), storage.read('job/latest-build.txt', controller.signal)];
      controller.abort(reason);
      await Promise.all(calls.map((call) => expect(call).rejects.toBe(reason)));
    });
  });
}
