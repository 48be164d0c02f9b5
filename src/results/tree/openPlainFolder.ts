import { fingerprint } from '../../model/fingerprint';
import { joinPath } from '../../storage/storage';
import type { ReadContext } from '../results';
import { findResultFiles, withoutProfiles, type Found, type Tree } from './findResultFiles';
import { ARTIFACTS, hasProwMetadata, STARTED, visibleFolders, type JobPlace } from './layout';
import { openBuild } from './openBuild';
import { pathOf } from './resultFile';
import { idOfTime, partOf } from './runMarks';
import { runRecord, type RunRecord } from './runRecord';
import { splitIntoRuns } from './splitIntoRuns';
import { warningsOfNoResults, warningsOfUnread, type UnreadFile } from './unreadFiles';

/** Deeper finds more stray results, and walks more of a folder that holds none. */
const DEEPEST = 4;

/** The runs in a folder with no Prow layout. A run's id starts with the folders between the job and its files. */
export async function openPlainFolder(
  tree: Tree,
  { job, folder: top, runFolders, ownsFile }: JobPlace,
  context: ReadContext
): Promise<RunRecord[]> {
  const unreadFiles: UnreadFile[] = [];

  async function visit(trail: string[]): Promise<RunRecord[]> {
    const folder = joinPath(top, ...trail);
    const listing = await tree.storage.list(folder, context.signal);
    if (hasProwMetadata(listing)) {
      const record = await openBuild(tree, { job, id: joinPath(...trail) || job, folder }, context.signal);
      const isDated = listing.files.some(({ name }) => name === STARTED);
      return [isDated ? { ...record, run: { ...record.run, edition: idOfTime(record.run.start) } } : record];
    }
    const isTop = trail.length === 0;
    const { found, unread } = await findResultFiles(
      tree,
      folder,
      isTop && ownsFile ? listing.files.filter(({ name }) => ownsFile(name)) : listing.files,
      context.signal
    );
    unreadFiles.push(...unread);
    const runs = splitIntoRuns(found, runFolders !== undefined && trail.length === 1);
    const own = runs.map(([id, files]) => {
      const facts = {
        job,
        id: joinPath(...trail, id),
        files: stampsOf(withoutProfiles(files)),
        edition: editionOf(files),
      };
      return runRecord(facts, files);
    });
    // Below `artifacts` there is a folder of logs for each node.
    const below = folder.split('/').at(-1) === ARTIFACTS ? [] : visibleFolders(listing);
    const inner = ((isTop && runFolders) || below).toSorted();
    if (trail.length === DEEPEST && inner.length > 0) {
      context.warn({
        message: `Folders inside ${folder} are not read: results may lie ${DEEPEST} folders below a job.`,
      });
      return own;
    }
    return own.concat(...(await Promise.all(inner.map((name) => visit([...trail, name])))));
  }
  const records = withoutCopies(await visit([]));
  const warnings = (records.length > 0 ? warningsOfUnread : warningsOfNoResults)(job, unreadFiles);
  warnings.forEach((warning) => context.warn(warning));
  return records;
}

/** A file that states its own date or commit is another run once it is overwritten with others. */
function editionOf(files: Found[]): string | undefined {
  const { id, start, commit } = files.find(({ run, part }) => !part && (run?.start ?? run?.commit))?.run ?? {};
  const parts = [start && idOfTime(start), commit?.replace(/\W/g, '').slice(0, 12)].filter(Boolean);
  // kube-burner's runs have ids of their own.
  return id === undefined && parts.length > 0 ? parts.join('-') : undefined;
}

/** A report with a time in its name is the same report wherever it lies. Any other file is known by its place. */
function stampsOf(found: Found[]): string[] | undefined {
  const reports = found.filter(({ named, time }) => named && time !== undefined);
  const stamps =
    reports.length > 0
      ? reports.map(({ metric, time, file }) => fingerprint([metric, time, file.size]))
      : found.flatMap(({ metric, file, run }) => (run?.id ? [] : fingerprint([pathOf(file), metric, partOf(run)])));
  return stamps.length > 0 ? stamps : undefined;
}

/** One run can lie in two folders, as a copy or behind a `latest` link. */
function withoutCopies(records: RunRecord[]): RunRecord[] {
  const seen = new Set<string>();
  return records.filter(({ run: { files } }) => {
    const isCopy = files?.every((stamp) => seen.has(stamp));
    files?.forEach((stamp) => seen.add(stamp));
    return !isCopy;
  });
}
