import { parseJson } from '../../formats/readArtifact';
import type { Warning } from '../../model/problems';
import { validate } from '../../model/validate';
import { joinPath } from '../../storage/storage';
import { ARTIFACTS, FINISHED, STARTED } from './layout';
import { prowFacts, prowFileSchema, type ProwFile } from './prowMetadata';
import { findResultFiles, type Tree } from './findResultFiles';
import { pathOf, troubleFrom, warningsAbout } from './resultFile';
import { runRecord, type RunRecord } from './runRecord';

/** Prow may upload `finished.json` before the last artifacts. Until this has passed, a run is listed each time. */
const UPLOAD_GRACE_MS = 15 * 60_000;

export interface Build {
  job: string;
  id: string;
  folder: string;
}

/** Lists a build and its `artifacts` folder, and nothing below: one build can hold 50,000 node logs. */
export async function openBuild(tree: Tree, { job, id, folder }: Build, signal?: AbortSignal): Promise<RunRecord> {
  const { folders, files } = await tree.storage.list(folder, signal);
  const warnings: Warning[] = [];

  async function readProwFile(name: string): Promise<ProwFile | undefined> {
    const entry = files.find((file) => file.name === name);
    if (!entry) {
      return undefined;
    }
    const file = { folder, ...entry };
    let bytes: Uint8Array | undefined;
    try {
      bytes = await tree.storage.read(pathOf(file), signal);
      return validate(prowFileSchema, parseJson(bytes) ?? {}, 'The file');
    } catch (error) {
      warnings.push(...warningsAbout(file, id, troubleFrom(error, file, bytes)));
      return undefined;
    }
  }

  async function findArtifacts() {
    if (!folders.includes(ARTIFACTS)) {
      return findResultFiles(tree, folder, files, signal);
    }
    const artifacts = joinPath(folder, ARTIFACTS);
    return findResultFiles(tree, artifacts, (await tree.storage.list(artifacts, signal)).files, signal);
  }

  const [started, finished, found] = await Promise.all([
    readProwFile(STARTED),
    readProwFile(FINISHED),
    findArtifacts(),
  ]);
  const facts = prowFacts(started, finished);
  const final = facts.end !== undefined && Date.now() - facts.end > UPLOAD_GRACE_MS;
  return runRecord({ ...facts, job, id, final, link: prowLink(tree.storage.address, folder) }, found, warnings);
}

function prowLink(address: string, folder: string): string | undefined {
  const [, scheme, root] = /^(gs|s3):\/\/(.+)$/.exec(address) ?? [];
  const path = scheme && joinPath(root, folder).split('/').filter(Boolean).map(encodeURIComponent).join('/');
  return scheme && `https://prow.k8s.io/view/${scheme}/${path}`;
}
