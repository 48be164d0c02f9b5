/** Files that nothing reads are named, with the way to read them. */
import { groups } from 'd3-array';
import type { Warning } from '../../model/problems';
import { listSome } from '../../model/suggest';

export interface UnreadFile {
  name: string;
  /** How to read it, where its content suggests results. */
  advice?: string;
}

const GENERAL_ADVICE =
  'Results are read from .json, .csv and .txt files: those of Kubernetes\' tools, Go benchmarks, or rows of "name" and "value".';

/** The messages name no run, so that a file which every run leaves is named once in an answer. */
export function warningsOfUnread(job: string, unread: UnreadFile[], run?: string): Warning[] {
  return groups(unread, ({ advice }) => advice)
    .filter(([advice]) => advice !== undefined)
    .map(([advice, files]) => ({
      code: 'unread-file',
      message: `In ${job}, nothing reads ${namesOf(files)}. ${advice}`,
      ...(run !== undefined && { run }),
    }));
}

/** Where a folder has no results at all, any file may be the one that was meant. */
export function warningsOfNoResults(place: string, unread: UnreadFile[]): Warning[] {
  const visible = unread.filter(({ name }) => !name.startsWith('.'));
  const hasLikely = visible.some(({ advice }) => advice);
  return warningsOfUnread(place, hasLikely ? visible : visible.map(({ name }) => ({ name, advice: GENERAL_ADVICE })));
}

function namesOf(files: UnreadFile[]): string {
  return listSome([...new Set(files.map(({ name }) => name))].sort());
}
