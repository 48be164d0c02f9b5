/** Sets each listed run against what the index has of it, and says what is to be stored and what must be read. */
import type { Warning } from '../../model/problems';
import { isImported, type Run } from '../../model/run';
import type { Indexing } from '../indexing';
import { isOutdated, lacking, runFingerprint, type SourceListing } from '../list/sourceRuns';
import type { StoredRun } from '../list/storedJob';
import { identifier, type Identity } from './identify';

/** A run of a segment that is to be written. */
export interface Member {
  /** As it is to be stored. */
  run: Run;
  warnings: Warning[];
  /** What the index has of it. */
  had?: StoredRun;
  /** As the source gave it, and the metrics to read from there. */
  given?: Run;
  due: string[];
  /** The source has all that the index does, so what it gives now stands, even if that is less. */
  replaces: boolean;
  /** The index has a part of it that the source has lost. */
  outlived: boolean;
}

export function unchanged(had: StoredRun): Member {
  return { run: had.run, warnings: had.warnings, had, due: [], replaces: false, outlived: had.outlived };
}

/** No manifest has named it yet. */
export const isNew = ({ had }: Member) => had?.segment.isLoose ?? true;

/** The runs that are new or differ, by their ids in the index. */
export async function compare(indexing: Indexing, { changed, ids }: SourceListing): Promise<Map<string, Member>> {
  const troubles: Warning[] = [];
  const identify = identifier({ ...indexing, warn: (warning) => troubles.push(warning) }, ids);
  const members = new Map<string, Member>();
  for (const { run: given, warnings } of changed) {
    const identity = await identify(given);
    // Without its files there is no telling which run this is, and a wrong guess would overwrite another.
    const failed = troubles.splice(0).filter(({ transient }) => transient);
    if (failed.length > 0) {
      failed.forEach((warning) => indexing.warn(warning));
      continue;
    }
    const member = memberOf(indexing, identity, given, warnings);
    const { run, had, due } = member;
    const isSame = had && runFingerprint(had.run, had.warnings) === runFingerprint(run, warnings);
    if (!isSame || due.length > 0 || isOutdated(had.segment, indexing.source)) {
      members.set(run.id, member);
    }
  }
  return members;
}

function memberOf(indexing: Indexing, { had, ...identity }: Identity, given: Run, told: Warning[]): Member {
  const warnings = told.map((warning) => ({ ...warning, run: identity.id }));
  if (!had) {
    return { run: { ...given, ...identity }, warnings, given, due: given.metrics, replaces: false, outlived: false };
  }
  const sameFiles = had.run.revision === given.revision;
  const hasNewReader = isOutdated(had.segment, indexing.source);
  const keepsStart = hasNewReader || had.run.start === given.start;
  const replaces = sameFiles && keepsStart && !had.outlived && !hasForgotten(had.run, given);
  const run = { ...(replaces ? given : merged(had.run, given)), ...identity };
  const wanted = lacking(had, indexing);
  const due = given.metrics.filter((name) => !sameFiles || wanted.includes(name) || !had.run.metrics.includes(name));
  const hasMore = run.metrics.length > given.metrics.length || run.start !== given.start;
  return { run, warnings, had, given, due, replaces, outlived: hasMore || (had.outlived && !hasNewReader) };
}

function hasForgotten(before: Run, now: Run): boolean {
  return (
    (before.end !== undefined && now.end === undefined) ||
    Object.keys(before.metadata).some((key) => !Object.hasOwn(now.metadata, key))
  );
}

/** A bucket deletes a run one object at a time. The index keeps what it had, facts and metrics alike. */
function merged(before: Run, now: Run): Run {
  const lost = before.metrics.filter((metric) => !now.metrics.includes(metric));
  const facts = hasForgotten(before, now) ? before : now;
  // Once no file states the start, it is the time of the earliest file that is left.
  const mayBeLate = now.result === 'unknown' || now.end === (before.end ?? NaN);
  const isOfFiles = mayBeLate && before.metrics.length > 0 && !isImported(before);
  const start = isOfFiles ? Math.min(before.start, facts.start) : facts.start;
  const files = now.files && [...new Set([...now.files, ...(before.files ?? [])])];
  return { ...facts, start, files, revision: now.revision, metrics: [...now.metrics, ...lost].sort() };
}
