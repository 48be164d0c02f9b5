import { maskText } from './secrets';

/** Programs match on these, so none is ever renamed. docs/command-line.md says what each means. */
export type WarningCode =
  | 'unreadable'
  | 'undelivered'
  | 'unread-file'
  | 'source'
  | 'no-runs'
  | 'no-series'
  | 'no-slo'
  | 'no-split'
  | 'no-candidates'
  | 'no-triage-file'
  | 'not-sent'
  | 'matches-nothing'
  | 'assumed-unit'
  | 'run-limit'
  | 'unstable-names'
  | 'mixed-runs'
  | 'slow-index'
  | 'other-settings'
  | 'pairing';

/** Something that the reader of an answer should know about it. */
export interface Warning {
  /** Left out by what reads results, and by old indexes: `codeOf` tells theirs from their other fields. */
  code?: WarningCode;
  /** A whole sentence that names the run, the file and the cause, where there are such. */
  message: string;
  run?: string;
  file?: string;
  /** Another try may succeed, so nothing that lacks this part should be kept as complete. */
  transient?: boolean;
  /** The source did not deliver it at all, as opposed to delivering something unreadable. */
  undelivered?: boolean;
}

function codeOf({ code, undelivered, run, file }: Warning): WarningCode {
  return code ?? (undelivered ? 'undelivered' : (run ?? file) ? 'unreadable' : 'source');
}

export function warningsJson(warnings: Warning[]) {
  const distinct = new Map(warnings.map((warning) => [warning.message, warning]));
  return [...distinct.values()].map((each) => ({
    code: codeOf(each),
    message: each.message,
    run: each.run,
    file: each.file,
  }));
}

export function warningsOfRun(warnings: Warning[], id: string): Warning[] {
  return warnings.filter(({ run }) => run === id);
}

/** A failure whose message is written for the user, and says what to do where that is known. */
export class UserError extends Error {
  /** Messages repeat what was typed or read, and end up in logs and in the index. */
  constructor(message = '') {
    super(maskText(message));
  }
}

/** Options that make no sense together. The command line exits with 2. */
export class UsageError extends UserError {}

export function messageOf(error: unknown): string {
  // Not `instanceof`: errors cross realms, in frames and in test sandboxes.
  return typeof error === 'object' && error !== null && 'message' in error ? String(error.message) : String(error);
}
