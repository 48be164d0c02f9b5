import { groups } from 'd3-array';
import { describeFile, isTableName, JOB_SUMMARY } from '../../formats/artifactName';
import type { RunClues } from '../../formats/format';
import { fingerprint } from '../../model/fingerprint';
import { compareText } from '../../model/labels';
import { isProfile } from '../../model/profile';
import type { FileEntry, Storage } from '../../storage/storage';
import type { ArtifactReader } from './artifactReader';
import type { ResultFile, Trouble } from './resultFile';
import type { UnreadFile } from './unreadFiles';

/**
 * Beside kube-burner's summary, a JSON file larger than this is taken for a dump, and not opened until its metric is
 * asked for. Lower saves more downloads, and trusts the names of more files.
 */
const LARGE_DUMP_BYTES = 256 * 1024;

/** What every part of reading a tree needs. */
export interface Tree {
  storage: Storage;
  reader: ArtifactReader;
  /** The source is this one file, which is read whatever it is called. */
  onlyFile?: string;
  /** The source is this folder of Prow's links, which lead to other folders of the storage. */
  onlyLinks?: string;
}

/** One metric of one run in a file. A file that could not be read has `problems` and no metric. */
export interface Found extends Trouble {
  file: ResultFile;
  metric?: string;
  stem: string;
  run?: RunClues;
  /** The values of the label `Name`, where the file was opened and has it. */
  names?: string[];
  /** In a file of many runs, which of them this is. */
  part?: string;
  /** Of its numbers, where the file's own time does not tell when they change. */
  digest?: string;
  /** From the name, or from its place in the file. */
  time?: number;
  /** The name told the metric. */
  named: boolean;
}

/** Profiles join a run, and have no say in which runs there are, or when they began. */
export function withoutProfiles(found: Found[]): Found[] {
  const results = found.filter(({ metric = '' }) => !isProfile(metric));
  return results.length > 0 ? results : found;
}

export interface FolderContent {
  found: Found[];
  unread: UnreadFile[];
}

/** Picks the results among a folder's files. Only freely named ones are opened, since only their content can tell. */
export async function findResultFiles(
  tree: Tree,
  folder: string,
  entries: FileEntry[],
  signal?: AbortSignal
): Promise<FolderContent> {
  const files = entries.map(({ name, size, modified }) => ({ folder, name, size, modified }));
  const isLarge = (file: ResultFile) => (file.size ?? 0) > LARGE_DUMP_BYTES;
  const small = await together(files.filter((file) => !isLarge(file)).map((file) => look(tree, file, [], signal)));
  const summaries = small.found.filter(({ metric }) => metric === JOB_SUMMARY);
  const { found, unread } = await together([
    small,
    ...files.filter(isLarge).map((file) => look(tree, file, summaries, signal)),
  ]);
  return { found: withoutCopies(found.sort((a, b) => compareText(a.file.name, b.file.name))), unread };
}

export async function together(
  parts: Array<Partial<FolderContent> | Promise<Partial<FolderContent>>>
): Promise<FolderContent> {
  const all = await Promise.all(parts);
  return { found: all.flatMap(({ found = [] }) => found), unread: all.flatMap(({ unread = [] }) => unread) };
}

async function look(
  { reader, onlyFile }: Tree,
  file: ResultFile,
  summaries: Found[],
  signal?: AbortSignal
): Promise<Partial<FolderContent>> {
  const { name } = file;
  const hasReader = reader.hasReader(file);
  const byName = describeFile(name, hasReader);
  if ('passedOver' in byName && name !== onlyFile) {
    return { unread: [{ name }] };
  }
  const described: Pick<Found, 'stem' | 'metric' | 'time'> = 'passedOver' in byName ? { stem: name } : byName;
  // A table with no time in its name may hold many runs.
  if (described.metric !== undefined && (described.time !== undefined || !isTableName(name))) {
    const { stem, metric, time } = described;
    return { found: [{ stem, metric, time, file, named: true, problems: [] }] };
  }
  const dump = hasReader ? undefined : asDump(file, described.stem, summaries);
  if (dump) {
    return { found: [dump] };
  }
  if (file.size === 0 && name !== onlyFile) {
    return { unread: [{ name, advice: /\.(json|[ct]sv)$/i.test(name) ? 'It is empty.' : undefined }] };
  }
  const { contents, foreign, advice, ...trouble } = await reader.read(file, signal);
  if (foreign) {
    return { unread: [{ name, advice }] };
  }
  const common = { ...described, ...trouble, metric: undefined, file, named: false };
  const hasProblems = trouble.problems.length > 0;
  const found = contents.flatMap(({ metric, tables, run, part }, place): Found | Found[] => {
    const names = tables[0]?.labels.find((column) => column.name === 'Name')?.values;
    const own: Found = { ...common, run, names, metric: tables.length > 0 || hasProblems ? metric : undefined };
    if (part !== undefined || file.modified === undefined) {
      own.digest = fingerprint(tables);
    }
    if (part === undefined) {
      // A file with no numbers may still tell when its run was.
      return own.metric !== undefined || run ? own : [];
    }
    // Runs that state no time keep the file's order, a millisecond apart.
    const time = (described.time ?? file.modified ?? contents.length) - (contents.length - 1 - place);
    return { ...own, part, time };
  });
  return { found: contents.length === 0 && hasProblems ? [common] : found };
}

/** kube-burner names a dump's file after its metric, and at times after its run or its job too. */
function asDump(file: ResultFile, stem: string, summaries: Found[]): Found | undefined {
  const own = summaries.filter(({ run }) => stem.endsWith(`-${run?.id}`));
  const runs = (own.length > 0 ? own : summaries).flatMap(({ run }) => run ?? []);
  const ids = new Set(runs.map(({ id }) => id));
  if (ids.size !== 1 || !/\.json(\.gz)?$/.test(file.name) || /Measurement|summary/i.test(stem)) {
    return undefined;
  }
  const endings = runs.flatMap(({ id, metadata }) => [`-${id}`, `-${metadata?.['jobConfig.name']}`]);
  const ending = endings.find((text) => stem.endsWith(text)) ?? '';
  const metric = stem.slice(0, stem.length - ending.length);
  return { file, stem, metric, named: true, run: { id: runs[0].id }, problems: [] };
}

/** People keep a gzipped copy, or one with the colons taken out of its name; counting both would double the samples. */
function withoutCopies(found: Found[]): Found[] {
  const identity = ({ named, metric, part, time, file }: Found) =>
    JSON.stringify([metric, part, named && time !== undefined ? time : file.name.replace(/\.gz$/i, '')]);
  return groups(found, identity).map(([, copies]) => copies.find(({ file }) => file.size !== 0) ?? copies[0]);
}
