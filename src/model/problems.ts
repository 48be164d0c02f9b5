/** Something that the reader of an answer should know about it. */
export interface Warning {
  /** A whole sentence that names the run, the file and the cause, where there are such. */
  message: string;
  run?: string;
  file?: string;
  /** Another try may succeed, so nothing that lacks this part should be kept as complete. */
  transient?: boolean;
  /** The source did not deliver it at all, as opposed to delivering something unreadable. */
  undelivered?: boolean;
}

export function warningsOfRun(warnings: Warning[], id: string): Warning[] {
  return warnings.filter(({ run }) => run === id);
}

/** A failure whose message is written for the user, and says what to do where that is known. */
export class UserError extends Error {}

export function messageOf(error: unknown): string {
  // Not `instanceof`: errors cross realms, in frames and in test sandboxes.
  return typeof error === 'object' && error !== null && 'message' in error ? String(error.message) : String(error);
}
