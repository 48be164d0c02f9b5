import * as z from 'zod';
import { UserError, type Warning } from '../../model/problems';
import { joinPath, StorageError, type FileEntry } from '../../storage/storage';

export const resultFileSchema = z.object({
  folder: z.string(),
  name: z.string(),
  size: z.number().optional(),
  modified: z.number().optional(),
});
export type ResultFile = z.output<typeof resultFileSchema>;

export function pathOf({ folder, name }: ResultFile): string {
  return joinPath(folder, name);
}

/** For this long a file is taken to be as it was, where asking again would cost a request or the storage does not tell. */
export const TRUSTED_FOR_MS = 30_000;

/** For cache keys: changes when the file may have. */
export function stateOf({ size, modified }: FileEntry): string {
  return `${size} ${modified ?? `seen ${Math.floor(Date.now() / TRUSTED_FOR_MS)}`}`;
}

/** What is wrong with one file. */
export interface Trouble extends Pick<Warning, 'transient' | 'undelivered'> {
  problems: string[];
}

/** `bytes` are what arrived, if anything did. An error that is no fault of the file or its source is thrown on. */
export function troubleFrom(error: unknown, file: ResultFile, bytes?: Uint8Array): Trouble {
  if (!(error instanceof UserError)) {
    throw error;
  }
  const problems = [error.message];
  if (error instanceof StorageError) {
    return error.fault === 'too-large' ? { problems } : { problems, transient: true, undelivered: true };
  }
  // Bytes of the listed size are the file itself. Others may be a cut download.
  return bytes?.length === file.size ? { problems } : { problems, transient: true };
}

/** The messages about a file of many runs name none, so that an answer has each once. */
export function warningsAbout(file: ResultFile, run: string, trouble: Trouble, isShared = false): Warning[] {
  const { problems, transient, undelivered } = trouble;
  const path = pathOf(file);
  return problems.map((cause) => ({
    message: `${isShared ? '' : `Run ${run}, `}${path}: ${cause}`,
    run,
    file: path,
    transient,
    undelivered,
  }));
}
