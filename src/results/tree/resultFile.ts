import * as z from 'zod';
import { UserError, type Warning } from '../../model/problems';
import { joinPath, StorageError } from '../../storage/storage';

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

export function warningsAbout(file: ResultFile, run: string, { problems, transient, undelivered }: Trouble): Warning[] {
  const path = pathOf(file);
  return problems.map((cause) => ({
    message: `Run ${run}, ${path}: ${cause}`,
    run,
    file: path,
    transient,
    undelivered,
  }));
}
