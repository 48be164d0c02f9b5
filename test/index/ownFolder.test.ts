/** We replace and delete only what we wrote. */
import { symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { startServe } from '../serve/startServe';
import { contentOf, daily, filesIn, index, indexed } from './indexes';

const inFolder = (folder: string, files: object) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));

const FOREIGN = {
  'jobs/load/draft.tmp': 'mine',
  'jobs/load/data/0123456789abcdef.json': 'mine',
  'jobs/payroll/manifest.json': 'mine',
  'jobs/payroll/notes.tmp': 'mine',
};

test.each([
  ['is its source', 'jobs'],
  ['is inside its source', 'jobs/index'],
  ['is around its source', '.'],
  ['is inside its source by a link', 'link/new/index'],
])('an index that %s is refused before anything is written', async (_, out) => {
  const root = tempDir(inFolder('jobs', daily(2)));
  symlinkSync(join(root, 'jobs'), join(root, 'link'));
  const before = contentOf(root);
  for (const source of [join(root, 'jobs'), pathToFileURL(join(root, 'jobs')).href]) {
    await expect(index(source, join(root, out))).rejects.toThrow('overlap');
  }
  expect(contentOf(root)).toEqual(before);
});

test('a hidden folder of the source may hold its index, since it is not read as results', async () => {
  const tree = tempDir(daily(2));
  await index(tree, join(tree, '.index'));
  expect(await index(tree, join(tree, '.index'))).toMatchObject({ jobs: [{ job: 'load' }], warnings: [] });
});

test('a folder that holds other files is refused, by serve too, and a new volume is not', async () => {
  const [tree, out] = [tempDir(daily(2)), tempDir({ ...FOREIGN, 'decisions.json': 'mine' })];
  const before = contentOf(out);
  await expect(index(tree, out, { decisions: [] })).rejects.toThrow('is no index, and holds other files');
  await expect(startServe(tree, out)).rejects.toThrow('is no index');
  expect(contentOf(out)).toEqual(before);
  expect((await index(tree, tempDir({ 'lost+found/a': '', '.gitkeep': '' }))).jobs).toHaveLength(1);
});

test("other people's files in an index stay, however old, and the drafts of a killed pass go", async () => {
  const { tree, out } = await indexed(daily(2));
  writeFiles(out, FOREIGN);
  const before = contentOf(out);
  writeFiles(out, { 'jobs/load/manifest.json.0f8fad5b-d9cb-469f-a165-70867728950e.tmp': '{' });
  filesIn(out).forEach((path) => utimesSync(path, 0, 0));
  expect(await index(tree, out)).toMatchObject({ jobs: [{ job: 'load' }], warnings: [] });
  expect(contentOf(out)).toEqual(before);
});
