import { UserError, type Warning } from '../../model/problems';
import { HOUR_MS } from '../../model/units';
import { type Pruned } from '../../model/retention';
import { FORMAT_VERSION, jobPaths, type JobManifest, type JobPaths, type Segment } from '../../results/index/format';
import { digestOf, readSegment } from '../../results/index/indexFiles';
import type { IndexFolder } from '../indexFolder';
import { archiveOf, emptySegment, filesOf, isArchive, saveSealed, SEGMENT_RUNS } from '../segments';
import type { StoredJob } from '../list/storedJob';

/** An unused file this young may be another indexer's work, or a reader's. Longer is safer, and holds more disk. */
const UNUSED_GRACE_MS = 6 * HOUR_MS;

const OWN_FILE = /\/[0-9a-f]{16}\.(json|parquet)$|\.tmp$/;

/** Another indexer published this job meanwhile, so this one's view of it is out of date. */
export class Overtaken extends UserError {
  constructor(job: string) {
    super(`Another indexer keeps updating ${job}. Give each job to one indexer.`);
  }
}

/** Replaces one job's manifest: last, atomically, and only if nobody else has since it was read. */
export class JobPublisher {
  /** Of the manifest's file; nothing while there is none. */
  revision: string | undefined;
  private readonly paths: JobPaths;
  private readonly sealed: Array<JobManifest['sealed'][number] | undefined>;
  private head: Segment;
  /** Since the manifest was last replaced: files that it is to name, and files that go when it has. */
  private readonly named = new Set<string>();
  private readonly superseded = new Set<string>();

  /**
   * Raw rows that have moved go at once: SQL over the folder would count them twice, and readers know to ask again.
   * Rollups and segments stay for a while, for readers that hold an older manifest, unless `freesSpace`.
   */
  constructor(
    private readonly folder: IndexFolder,
    private readonly job: string,
    private readonly stored: StoredJob,
    private readonly freesSpace = false
  ) {
    const { manifest, revision } = stored;
    if (manifest.job !== job) {
      throw new UserError(`This file system cannot tell the jobs "${job}" and "${manifest.job}" apart.`);
    }
    this.paths = jobPaths(job);
    this.revision = revision;
    this.sealed = [...manifest.sealed];
    this.head = manifest.head;
  }

  /** Segments are numbered through the sealed ones and on to the head. */
  get headIndex(): number {
    return this.sealed.length;
  }

  get headRuns(): number {
    return this.head.runs.length;
  }

  async segment(index: number): Promise<Segment> {
    const sealed = this.sealed[index];
    return sealed ? readSegment(this.folder.storage, this.job, sealed.digest) : this.head;
  }

  /** Puts a segment in the place of `old`, for the next `publish`. */
  async stage(index: number, old: Segment, segment: Segment): Promise<void> {
    const { paths, superseded, named } = this;
    const formerFile = this.sealed[index] ? [paths.segment(this.sealed[index].digest)] : [];
    const former = this.freesSpace ? [...filesOf(old, paths), ...formerFile] : archiveOf(old, paths);
    former.forEach((file) => superseded.add(file));
    filesOf(segment, paths).forEach((file) => named.add(file));
    const isHead = index === this.headIndex;
    if (isHead && segment.runs.length < SEGMENT_RUNS) {
      this.head = segment;
    } else if (segment.runs.length === 0) {
      this.sealed[index] = undefined;
    } else {
      const sealed = (this.sealed[index] = await saveSealed(this.folder, paths, segment));
      named.add(paths.segment(sealed.digest));
      this.head = isHead ? emptySegment(segment) : this.head;
    }
  }

  async publish(warnings: Warning[], pruned: Pruned): Promise<void> {
    const { job, head, named, folder, paths, stored } = this;
    const sealed = this.sealed.filter((each) => each !== undefined);
    const manifest: JobManifest = { version: FORMAT_VERSION, job, sealed, head, warnings, pruned };
    const bytes = Buffer.from(JSON.stringify(manifest));
    const dropped = await this.unshared([...this.superseded].filter((file) => !named.has(file)));
    await this.unlessOvertaken(async () => {
      // Another indexer takes what no manifest names for rubbish.
      if ([...named].some((file) => Number.isNaN(folder.sizeOf(file)))) {
        throw new Overtaken(job);
      }
      const damaged = stored.unreadable.includes(paths.manifest) && folder.read(paths.manifest);
      if (damaged && this.revision === stored.revision) {
        await folder.replace(`${paths.manifest}.damaged`, damaged);
      }
      await folder.replace(paths.manifest, bytes);
      this.revision = digestOf(bytes);
      await folder.remove(dropped, [...named, paths.manifest]);
    });
    named.forEach((file) => stored.unused.delete(file));
    named.clear();
    this.superseded.clear();
  }

  /** Removes files that were already unused when this pass began. Call it once all that they held is in the manifest. */
  async sweep(): Promise<void> {
    const { folder, stored, paths } = this;
    const due = [...stored.unused].filter(
      (file) => OWN_FILE.test(file) && (isArchive(file) || folder.ageOf(file) >= UNUSED_GRACE_MS)
    );
    if (due.length > 0 && this.revision !== undefined) {
      const kept = folder.filesIn(paths.folder).filter((file) => !stored.unused.has(file));
      await this.unlessOvertaken(() => folder.remove(due, kept));
    }
  }

  /** A rollup does not name its runs, so two segments with the same numbers have one file. */
  private async unshared(files: string[]): Promise<string[]> {
    const left = new Set(files);
    for (let index = 0; index <= this.headIndex && files.some((file) => !isArchive(file)); index++) {
      filesOf(await this.segment(index), this.paths).forEach((file) => left.delete(file));
    }
    return [...left];
  }

  private unlessOvertaken(action: () => Promise<void>): Promise<void> {
    return this.folder.locked(this.paths.manifest, async () => {
      if (this.folder.revisionOf(this.paths.manifest) !== this.revision) {
        throw new Overtaken(this.job);
      }
      await action();
    });
  }
}
