import { UserError, type Warning } from '../../model/problems';
import type { Pruned } from '../../model/retention';
import { HOUR_MS } from '../../model/units';
import { FORMAT_VERSION, jobPaths, type JobManifest, type JobPaths, type Segment } from '../../results/index/format';
import { digestOf } from '../../results/index/indexFiles';
import { withoutDraftEnding, type IndexFolder } from '../indexFolder';
import type { StoredJob } from '../list/storedJob';
import { emptySegment, filesOf, isArchive, kindOfFile, SEGMENT_RUNS } from '../segments';

/** An unused file this young may be another indexer's work, or a reader's. Longer is safer, and holds more disk. */
const UNUSED_GRACE_MS = 6 * HOUR_MS;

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
  /** For each segment, the files that it needs. */
  private readonly files: string[][];
  /** Since the manifest was last replaced: files that it is to name, and files that they take the place of. */
  private staged: string[] = [];
  private superseded: string[] = [];

  /**
   * Raw rows that have moved go at once: SQL over the folder would count them twice, and readers know to ask again.
   * Rollups and segments stay for a while, for readers that hold an older manifest, unless `keepsNothing`.
   */
  constructor(
    private readonly folder: IndexFolder,
    private readonly stored: StoredJob,
    private readonly keepsNothing: boolean
  ) {
    const { manifest, revision, segments } = stored;
    this.paths = jobPaths(manifest.job);
    this.revision = revision;
    this.sealed = [...manifest.sealed];
    this.head = manifest.head;
    this.files = segments.map(({ files }) => files);
  }

  /** Segments are numbered through the sealed ones and on to the head. */
  get headIndex(): number {
    return this.sealed.length;
  }

  /** Puts a segment in the place of the one at `index`, for the next `publish`. */
  async stage(index: number, segment: Segment): Promise<void> {
    const files = filesOf(segment, this.paths);
    const starts = segment.runs.map(({ start }) => start);
    const isHead = index === this.headIndex;
    if (isHead && starts.length < SEGMENT_RUNS) {
      this.head = segment;
    } else if (starts.length === 0) {
      this.sealed[index] = undefined;
    } else {
      const digest = await this.folder.save(this.paths.segment, Buffer.from(JSON.stringify(segment)));
      files.push(this.paths.segment(digest));
      this.sealed[index] = { digest, from: Math.min(...starts), to: Math.max(...starts) };
      this.head = isHead ? emptySegment(segment) : this.head;
    }
    this.superseded = this.superseded.concat(this.files[index] ?? []);
    this.staged = this.staged.concat((this.files[index] = files));
  }

  async publish(warnings: Warning[], pruned: Pruned): Promise<void> {
    const { head, folder, paths, stored } = this;
    const { job } = stored.manifest;
    const sealed = this.sealed.filter((each) => each !== undefined);
    const manifest: JobManifest = { version: FORMAT_VERSION, job, sealed, head, warnings, pruned };
    const bytes = Buffer.from(JSON.stringify(manifest));
    await this.unlessOvertaken(async () => {
      // Another indexer takes what no manifest names for rubbish.
      if (!this.staged.every((file) => folder.has(file))) {
        throw new Overtaken(job);
      }
      const damaged = stored.unreadable.includes(paths.manifest) && folder.read(paths.manifest);
      if (damaged && this.revision === stored.revision) {
        await folder.replace(`${paths.manifest}.damaged`, damaged);
      }
      await folder.replace(paths.manifest, bytes);
      this.revision = digestOf(bytes);
      const due = this.unused(this.superseded).filter((file) => this.keepsNothing || isArchive(file));
      await folder.remove(due, [...this.staged, paths.manifest]);
    });
    [this.staged, this.superseded] = [[], []];
  }

  /** Removes our own files that were loose when the pass began. Call it once all that they held is in the manifest. */
  async sweep(): Promise<void> {
    const { folder, stored, paths, keepsNothing } = this;
    const isOurs = (file: string) => kindOfFile(file) !== undefined || file === paths.manifest;
    const due = this.unused(stored.loose).filter(
      (file) =>
        isOurs(withoutDraftEnding(file)) && (keepsNothing || isArchive(file) || folder.ageOf(file) >= UNUSED_GRACE_MS)
    );
    if (due.length > 0 && this.revision !== undefined) {
      await this.unlessOvertaken(() => folder.remove(due, [...this.files.flat(), paths.manifest]));
    }
  }

  /** A rollup does not name its runs, so a file that one segment has left may still be another's. */
  private unused(files: string[]): string[] {
    const needed = new Set([...this.files.flat(), this.paths.manifest]);
    return files.filter((file) => !needed.has(file));
  }

  private unlessOvertaken(action: () => Promise<void>): Promise<void> {
    return this.folder.locked(this.paths.manifest, async () => {
      if (this.folder.revisionOf(this.paths.manifest) !== this.revision) {
        throw new Overtaken(this.stored.manifest.job);
      }
      await action();
    });
  }
}
