/** Formats turn an artifact's bytes into tables. Each is recognised by shape, and leaves pod and node names raw. */
import type { Labels } from '../model/labels';
import type { Table } from '../model/table';

/** What an artifact's content tells of its run. Times are epoch milliseconds. */
export interface RunClues {
  id?: string;
  start?: number;
  end?: number;
  passed?: boolean;
  /** The file is published when its run is over, and is all that the run leaves. */
  isWhole?: boolean;
  version?: string;
  commit?: string;
  /** On GitHub, as `owner/name`. */
  repo?: string;
  metadata?: Labels;
  /** The iterations of each step of a growing load, by the id that the run's other files know the step by. */
  steps?: Labels;
}

/** One metric of one run. */
export interface Content {
  /** What the format calls this content; a metric in the file's name takes its place. */
  metric: string;
  /** One for each sample. */
  tables: Table[];
  run?: RunClues;
}

/** A file in each form that a format may ask for. `text` and `json` are made once, and only on demand. */
export interface ArtifactFile {
  readonly name: string;
  /** Inflated, where the file is gzip. */
  readonly bytes: Uint8Array;
  /** Throws where the bytes are not text. */
  readonly text: string;
  /** Undefined where the text is not JSON. */
  readonly json: unknown;
}

/** Takes the cause of something being left out, as a sentence. */
export type ReportProblem = (problem: string) => void;

/** A list where the file has several runs or metrics, and an empty one where it is known to hold no results. */
type Reading = Content | Content[] | undefined;

/**
 * Gives undefined, before reporting anything, when the file is not its own. One that needs a large decoder looks at the
 * file first, and then awaits an `import()`.
 */
export type Format = (file: ArtifactFile, report: ReportProblem) => Reading | Promise<Reading>;
