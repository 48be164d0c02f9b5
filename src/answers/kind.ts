/** A kind of query gives its options, its result and its columns. The command line, the library and panels render them. */
import type * as z from 'zod';
import type { NotifyState } from '../model/notifyState';
import type { SeriesRef } from '../model/series';
import type { Answer, Engine, QueryScope } from '../series/engine';
import type { Report } from './report';

export interface Kind<Shape extends z.ZodRawShape = z.ZodRawShape, Result extends object = object> {
  /** As in `compare <base> [new]`. An operand is the option of its name. */
  usage: string;
  description: string;
  /** The operand or option that holds the SOURCE, unless that is `source`. */
  source?: string;
  /** Makes that a required flag. */
  sourceHelp?: string;
  /** A SOURCE that does not exist yet is an empty one, and no error. */
  mayLackSource?: boolean;
  /** Those made by `flag` are flags. The library takes all of them. */
  options: Shape;
  reply(options: z.output<z.ZodObject<Shape>>, workspace: Workspace): Promise<Reply<Result>>;
}

export const defineKind = <Shape extends z.ZodRawShape, Result extends object>(kind: Kind<Shape, Result>) => kind;

export interface Workspace {
  engine: Engine;
  scope: QueryScope;
  /** Another source, under the same settings. */
  open(source: string): Promise<Engine>;
  writeDecision(file: string, decision: object): Promise<void>;
  /** Nobody else uses the state file while `work` lasts. A dry run neither posts nor saves. */
  withOutbox<T>(
    where: { webhook?: string; file: string; dryRun?: boolean },
    work: (outbox: Outbox) => Promise<T>
  ): Promise<T>;
}

export interface Outbox {
  state: NotifyState;
  /** Writes `state` as it stands, whole or not at all. */
  save(): Promise<void>;
  /** Rejects unless the webhook took it. */
  post(body: object, signal?: AbortSignal): Promise<void>;
}

export interface Reply<Result extends object = object> extends Answer {
  /** What `--format json` prints, and the library returns. */
  result: Result;
  sheet: Sheet;
  /** The sheet's rows one at a time, where they can be millions. */
  eachRow?(): Iterable<unknown>;
  /** What `--out` writes, and `--format markdown` prints in place of the sheet. */
  report?: Report;
  /** For `--fail-on`: how many things were selected, and how many were found of each sort that it can name. */
  gate?: { selected: number; found: Record<string, number> };
  /** Of a command that is a gate by itself. The library only gives the result. */
  exitStatus?: number;
}

/** An answer as people read it. */
export interface Sheet<Row = unknown> {
  rows: Row[];
  columns: Array<Column<Row>>;
  /** Rows that a terminal's table leaves out where there are many. */
  isRoutine?(row: Row): boolean;
  /** What a terminal shows in place of the table, where that would be too wide. Each is set beside its label. */
  paragraphs?: Array<{ label: string; lines: string[] }>;
  /** Said below a terminal's table. */
  notes?: string[];
  /** What was not judged. Said below every table, and in a panel's header. */
  caveat?: string;
}

export interface Column<Row> {
  /** The name of a panel's field. Dashboards refer to it, so it never changes. */
  title: string;
  /** In a terminal and in CSV, where that is not the title in lower case. Scripts count columns: add to the end. */
  header?: string;
  only?: 'panel' | 'terminal';
  /** Text, unless it says otherwise or has a `unit`. */
  type?: 'time' | 'duration' | 'count' | 'percent' | 'probability';
  value(row: Row): string | number | null | undefined;
  unit?(row: Row): string;
  /** What a terminal's table shows in place of the value, which CSV keeps. */
  text?(row: Row): string;
  /** `field` names the hidden field of a panel that holds the addresses. */
  link?: { title: string; field: string; url(row: Row): string | undefined };
  /** Links to this series' chart, around this time. */
  chart?(row: Row): SeriesRef & { time?: number };
  /** By value, in Grafana's colour names. */
  colours?: Record<string, string>;
  /** A panel's pixels. Columns without a width share what is left. */
  width?: number;
  minWidth?: number;
  /** A panel leaves it out when no row has a value. */
  optional?: boolean;
}
