/** Adds a run to a tree, in Prow's layout: `JOB/RUN/{started.json,finished.json,artifacts/}`. */
import { min } from 'd3-array';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Labels } from '../../model/labels';
import { messageOf, UserError, type Warning } from '../../model/problems';
import type { ReaderSetting } from '../../model/readerSetting';
import { maskMetadata, maskText } from '../../model/secrets';
import { ARTIFACTS, FINISHED, isNumber, STARTED } from '../../results/tree/layout';
import { checkFiles } from './checkFiles';
import { jobFolder } from './jobFolder';
import { provenanceOf } from './provenance';

export interface RecordOptions {
  /** The tree's directory, which is made if need be. */
  to: string;
  job: string;
  run?: string;
  commit?: string;
  /** Epoch milliseconds. */
  time?: number;
  meta?: Labels;
  readers?: ReaderSetting[];
}

export interface Recorded {
  job: string;
  run: string;
  folder: string;
  warnings: Warning[];
}

/** What is given outranks what the files state, and that outranks the CI's environment and the git checkout. */
export async function record(paths: string[], options: RecordOptions): Promise<Recorded> {
  const { job, to, meta = {}, readers = [] } = options;
  checkName('job', job);
  const origin = await provenanceOf(process.env, process.cwd());
  if (origin.pull !== undefined && !meta.pull) {
    throw new UserError(
      `Nothing was recorded: this run is of the pull request ${origin.pull}, and would become part of what is normal ` +
        `for ${job}. Use check. To keep it all the same, as in a job of its own, add --meta pull=${origin.pull}.`
    );
  }
  const named = options.run ?? origin.run;
  checkName('run', named ?? '0');
  const parent = await jobFolder(to, job);
  const { files, warnings } = await checkFiles(paths, resolve(parent, named ?? '0', ARTIFACTS), readers);

  const clues = files.map((file) => file.clues);
  const time = options.time ?? min(clues, ({ start }) => start) ?? Date.now();
  const passed = clues.every((each) => each.passed !== false);
  const started = {
    timestamp: time / 1000,
    commit: options.commit ?? clues.find(({ commit }) => commit)?.commit ?? origin.commit,
    link: origin.link && maskText(origin.link),
    pull: origin.pull,
    repos: origin.repo && { [origin.repo]: origin.branch ?? '' },
    metadata: { branch: origin.branch, ...maskMetadata(meta) },
  };
  const finished = { timestamp: time / 1000, passed, result: passed ? 'SUCCESS' : 'FAILURE' };
  const contents = new Map<string, string | Uint8Array>([
    [STARTED, `${JSON.stringify(started, null, 2)}\n`],
    [FINISHED, `${JSON.stringify(finished, null, 2)}\n`],
    ...files.map(({ name, bytes }) => [join(ARTIFACTS, name), bytes] as const),
  ]);

  // A time, and not a counter, so that two copies of a tree can be merged.
  const wanted = named ?? new Date(time).toISOString().replace(/\D|\d{3}Z/g, '');
  const run = await publish(parent, contents, wanted, options.run === undefined).catch((error: unknown) => {
    throw error instanceof UserError ? error : new UserError(`Cannot write to ${parent}: ${messageOf(error)}.`);
  });
  return { job, run, folder: join(parent, run), warnings };
}

/** Names that a tree passes over, or takes for a part of a run. */
const RESERVED = /^(\.|(artifacts|latest|node_modules|__MACOSX)$)/;

function checkName(role: 'job' | 'run', name: string): void {
  if (name.trim() === '' || /[\\/\p{Cc}]/u.test(name)) {
    throw new UserError(`${JSON.stringify(name)} cannot name a ${role}, since it must name one folder.`);
  }
  if (RESERVED.test(name) || (role === 'job' && isNumber(name))) {
    throw new UserError(`${JSON.stringify(name)} cannot name a ${role}, since a tree gives that name another meaning.`);
  }
}

/**
 * Writes a hidden folder and renames it. That is atomic, and fails where a run has the name, so readers see all of a
 * run or none of it, and writers need no lock. Gives the id that it got.
 */
async function publish(parent: string, contents: Map<string, string | Uint8Array>, wanted: string, mayVary: boolean) {
  const draft = join(parent, `.recording-${randomUUID()}`);
  await mkdir(join(draft, ARTIFACTS), { recursive: true });
  try {
    for (const [path, content] of contents) {
      await writeFile(join(draft, path), content, { flush: true });
    }
    for (let count = 1; count === 1 || mayVary; count++) {
      const id = count === 1 ? wanted : `${wanted}-${count}`;
      try {
        await rename(draft, join(parent, id));
        return id;
      } catch (error) {
        if (!existsSync(join(parent, id))) {
          throw error;
        }
      }
    }
    throw new UserError(`Nothing was recorded: ${join(parent, wanted)} exists. Give another run id, or none.`);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
