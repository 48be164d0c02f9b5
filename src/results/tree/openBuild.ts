import { decodeText, unpack } from '../../formats/decode';
import { parseJson } from '../../formats/readArtifact';
import { fingerprint } from '../../model/fingerprint';
import type { Warning } from '../../model/problems';
import { validate } from '../../model/validate';
import { joinPath, type Listing, type Storage } from '../../storage/storage';
import { findArtifacts } from './findArtifacts';
import type { Tree } from './findResultFiles';
import { ARTIFACTS, FINISHED, STARTED } from './layout';
import { kopsVersion, kubernetesProwLink, linkOfProwJob, prowFacts, prowFileSchema } from './prowMetadata';
import { pathOf, stateOf, troubleFrom, warningsAbout } from './resultFile';
import { runRecord, type RunRecord } from './runRecord';
import { warningsOfUnread } from './unreadFiles';

/** Prow may upload `finished.json` before the last artifacts. Until this has passed, a run is listed each time. */
const UPLOAD_GRACE_MS = 15 * 60_000;

export interface Build {
  job: string;
  id: string;
  folder: string;
  /** The pull request that its path names. */
  pull?: string;
  /** `folder` is only a file that holds the folder's address. */
  isLink?: boolean;
}

/** The cluster that kops built, which is all that such a job says of the version under test. */
const KOPS_CLUSTER = 'cluster.yaml';
const PROW_JOB = 'prowjob.json';

const parseProwFile = (bytes: Uint8Array) => validate(prowFileSchema, parseJson(bytes) ?? {}, 'The file');

/** Nothing where the build's `started.json` is gone or cannot be read. */
export async function statedStart(storage: Storage, folder: string, signal?: AbortSignal): Promise<number | undefined> {
  try {
    return prowFacts(parseProwFile(await storage.read(joinPath(folder, STARTED), signal))).start;
  } catch {
    signal?.throwIfAborted();
    return undefined;
  }
}

export async function openBuild(
  tree: Tree,
  { job, id, folder, pull }: Build,
  signal?: AbortSignal
): Promise<RunRecord> {
  const listing = await tree.storage.list(folder, signal);
  const warnings: Warning[] = [];

  async function readIn<T>(parent: string, { files }: Listing, name: string, parse: (bytes: Uint8Array) => T) {
    const entry = files.find((file) => file.name === name);
    if (!entry) {
      return undefined;
    }
    const file = { folder: parent, ...entry };
    let bytes: Uint8Array | undefined;
    try {
      bytes = await tree.storage.read(pathOf(file), signal);
      return parse(bytes);
    } catch (error) {
      warnings.push(...warningsAbout(file, id, troubleFrom(error, file, bytes)));
      return undefined;
    }
  }

  async function readArtifacts() {
    const inner = listing.folders.includes(ARTIFACTS) ? joinPath(folder, ARTIFACTS) : folder;
    const top = inner === folder ? listing : await tree.storage.list(inner, signal);
    return Promise.all([
      findArtifacts(tree, inner, top, signal),
      readIn(inner, top, KOPS_CLUSTER, (bytes) => kopsVersion(decodeText(unpack(bytes)))),
    ]);
  }

  const [started, finished, statedLink, [{ found, unread }, clusterVersion]] = await Promise.all([
    readIn(folder, listing, STARTED, parseProwFile),
    readIn(folder, listing, FINISHED, parseProwFile),
    kubernetesProwLink(joinPath(tree.storage.address, folder)) ??
      readIn(folder, listing, PROW_JOB, (bytes) => linkOfProwJob(parseJson(bytes))),
    readArtifacts(),
  ]);
  const facts = prowFacts(started, finished, clusterVersion);
  const final =
    facts.end === undefined
      ? !started && found.some(({ run }) => run?.isWhole)
      : Date.now() - facts.end > UPLOAD_GRACE_MS;
  const link = facts.link ?? statedLink;
  const metadata = { ...facts.metadata, ...(pull && { pull }) };
  warnings.push(...warningsOfUnread(job, unread, id));
  return runRecord({ ...facts, job, id, final, link, metadata }, found, warnings);
}

/** Changes when the build is written again, by what the storage says of its own files and of its artifacts. */
export async function stateOfBuild(storage: Storage, folder: string, signal?: AbortSignal): Promise<string> {
  const own = await storage.list(folder, signal);
  const inner = own.folders.includes(ARTIFACTS) ? await storage.list(joinPath(folder, ARTIFACTS), signal) : undefined;
  return fingerprint([...own.files, ...(inner?.files ?? [])].map((file) => `${file.name} ${stateOf(file)}`).sort());
}
