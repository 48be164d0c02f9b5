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
  metadata?: Labels;
}

export interface Content {
  /** What the format calls this content; a metric in the file's name takes its place. */
  metric: string;
  /** One for each sample. */
  tables: Table[];
  run?: RunClues;
}

/** Takes the cause of something being left out, as a sentence. */
export type ReportProblem = (problem: string) => void;

/** Reads parsed JSON, or gives undefined, before reporting anything, when the shape is not its own. */
export type JsonFormat = (json: unknown, report: ReportProblem) => Content | undefined;
