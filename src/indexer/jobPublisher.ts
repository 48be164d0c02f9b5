import { UserError, type Warning } from '../model/problems';
import { FORMAT_VERSION, jobPaths, type JobManifest, type JobPaths, type Segment } from '../results/index/format';
import { readSegment } from '../results/index/indexFiles';
import type { IndexFolder } from './indexFolder';
import { filesOf, type StoredJob } from './storedJob';

/** More makes a chart download runs that it does not show; fewer makes it ask for more files. */
export const SEGMENT_RUNS = 128;
/** An unused file this young may be another indexer's unfinished work. Longer is safer, and holds more disk. */
const UNUSED_GRACE_MS = 6 * 3_600_000;

/** Another indexer published this job meanwhile, so this one's view of it is out of date. */
export class Overtaken extends UserError {}

/** Replaces one job's manifest: last, atomically, and only if nobody else has since it was read. */
export class JobPublisher {
  private readonly paths: JobPaths;
  private manifest: JobManifest;
  private revision: string | undefined;

  constructor(
    private readonly folder: IndexFolder,
    job: string,
    private readonly stored: StoredJob,
    naming: string
  ) {
    this.paths = jobPaths(job);
    this.revision = stored.revision;
    this.manifest = stored.manifest ?? { version: FORMAT_VERSION, job, sealed: [], head: empty(naming), warnings: [] };
    if (this.manifest.job !== job) {
      throw new UserError(`This file system cannot tell the jobs "${job}" and "${this.manifest.job}" apart.`);
    }
  }

  /** Segments are numbered through the sealed ones and on to the head. */
  get headIndex(): number {
    return this.manifest.sealed.length;
  }

  get headRuns(): number {
    return this.manifest.head.runs.length;
  }

  async segment(index: number): Promise<Segment> {
    const { job, sealed, head } = this.manifest;
    return index === this.headIndex ? head : readSegment(this.folder.storage, job, sealed[index].digest);
  }

  async publish(index: number, segment: Segment, warnings: Warning[]): Promise<void> {
    filesOf(segment, this.paths).forEach((file) => this.stored.unused.delete(file));
    if (index === this.headIndex && segment.runs.length < SEGMENT_RUNS) {
      return this.replace({ ...this.manifest, head: segment, warnings });
    }
    const digest = await this.folder.save(this.paths.segment, Buffer.from(JSON.stringify(segment)));
    this.stored.unused.delete(this.paths.segment(digest));
    const starts = segment.runs.map(({ start }) => start);
    const sealed = this.manifest.sealed.toSpliced(index, 1, {
      digest,
      from: Math.min(...starts),
      to: Math.max(...starts),
    });
    const head = index === this.headIndex ? empty(segment.naming) : this.manifest.head;
    return this.replace({ ...this.manifest, sealed, head, warnings });
  }

  /**
   * Records which runs could not be indexed, and removes files that were already unused when this pass began. What
   * this pass replaced stays until the next, for readers that hold the manifest from before it.
   */
  async finish(warnings: Warning[]): Promise<void> {
    const messages = (list: Warning[]) => JSON.stringify(list.map(({ message }) => message).sort());
    if (messages(warnings) !== messages(this.manifest.warnings)) {
      await this.replace({ ...this.manifest, warnings });
    }
    for (const file of this.stored.unused) {
      await this.folder.removeIfOlder(file, UNUSED_GRACE_MS);
    }
  }

  private async replace(manifest: JobManifest): Promise<void> {
    const path = this.paths.manifest;
    await this.folder.locked(path, async () => {
      if ((await this.folder.revisionOf(path)) !== this.revision) {
        throw new Overtaken(`Another indexer keeps updating ${manifest.job}. Give each job to one indexer.`);
      }
      await this.folder.replace(path, JSON.stringify(manifest));
      this.revision = await this.folder.revisionOf(path);
    });
    this.manifest = manifest;
  }
}

function empty(naming: string): Segment {
  return { naming, runs: [], warnings: [], metrics: [] };
}
