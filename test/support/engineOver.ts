import { migrateQuery } from '../../src/model/query';
import { configSchema } from '../../src/model/config';
import { directoryStorage } from '../../src/node/directoryStorage';
import { createEngine } from '../../src/series/engine';
import { openResults } from '../../src/results/openResults';
import type { TreeOptions } from '../../src/results/tree/treeResults';
import type { Storage } from '../../src/storage/storage';
import { tempDir, type Files } from '../../dev/support/tempDir';

/** A query about the job that `builds` writes by default. */
export const queryFor = (fields: object = {}) => migrateQuery({ jobs: ['load'], ...fields });

/** An engine over a directory or a new tree of files, with a record of what it lists and reads. */
export async function engineOver(source: Files | string, settings: object = {}, options: TreeOptions = {}) {
  const root = typeof source === 'string' ? source : tempDir(source);
  const directory = directoryStorage(root);
  const listed: string[] = [];
  const read: string[] = [];
  const storage: Storage = {
    address: directory.address,
    list(folder, signal) {
      listed.push(folder);
      return directory.list(folder, signal);
    },
    read(file, signal) {
      read.push(file);
      return directory.read(file, signal);
    },
  };
  const engine = createEngine(await openResults(storage, options), configSchema.parse(settings));
  return { engine, root, listed, read };
}

export const messagesOf = ({ warnings }: { warnings: Array<{ message: string }> }) =>
  warnings.map(({ message }) => message);

export const valuesOf = ({ series }: { series: Array<{ points: Array<{ value: number | null }> }> }) =>
  series.map(({ points }) => points.map(({ value }) => value));
