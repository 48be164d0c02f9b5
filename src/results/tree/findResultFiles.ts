import { groups } from 'd3-array';
import { describeFile } from '../../formats/artifactName';
import { compareText } from '../../model/labels';
import type { FileEntry, Storage } from '../../storage/storage';
import type { ArtifactReader, Content } from './artifactReader';
import { pathOf, type ResultFile, type Trouble } from './resultFile';

/** What every part of reading a tree needs. */
export interface Tree {
  storage: Storage;
  read: ArtifactReader;
}

/** A file that holds results, or may: one that could not be read has `problems` and no metric. */
export interface Found extends Trouble, Pick<Content, 'metric' | 'run'> {
  file: ResultFile;
  stem: string;
  /** From the name. */
  time?: number;
  /** The name told the metric. */
  named: boolean;
}

/** Picks the results among a folder's files. Only freely named ones are opened, since only their content can tell. */
export async function findResultFiles(
  tree: Tree,
  folder: string,
  entries: FileEntry[],
  signal?: AbortSignal
): Promise<Found[]> {
  const found = await Promise.all(
    entries.map(async ({ name, size, modified }): Promise<Found[]> => {
      const described = describeFile(name);
      if ('passedOver' in described) {
        return [];
      }
      const file = { folder, name, size, modified };
      if (described.metric !== undefined) {
        return [{ ...described, file, named: true, problems: [] }];
      }
      if (size === 0) {
        return [];
      }
      const { tables, foreign, ...content } = await tree.read(file, signal);
      const isBlank = tables.length === 0 && content.problems.length === 0;
      return foreign || isBlank ? [] : [{ ...described, ...content, file, named: false }];
    })
  );
  return withoutCopies(found.flat().sort((a, b) => compareText(pathOf(a.file), pathOf(b.file))));
}

/** People keep a gzipped copy, or one with the colons taken out of its name; counting both would double the samples. */
function withoutCopies(found: Found[]): Found[] {
  const identity = ({ named, metric, time, file }: Found) =>
    named && time !== undefined ? JSON.stringify([metric, time]) : file.name.replace(/\.gz$/i, '');
  return groups(found, identity).map(([, copies]) => copies.find(({ file }) => file.size !== 0) ?? copies[0]);
}
