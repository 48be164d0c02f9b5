/** The `readers` of the settings: each turns some harness's JSON into plain results. */
import picomatch from 'picomatch';
import { LIMITS } from '../model/limits';
import { UserError } from '../model/problems';
import type { ReaderSetting } from '../model/readerSetting';
import { evaluator, parseExpression } from './expression';
import type { Content } from './format';
import { plainRows } from './plain/plainResults';
import { contentsOf } from './plain/rows';
import { checked, parseJson, readArtifact, UnknownShape, type Artifact } from './readArtifact';

/** The expression that says of some files that they hold no results. */
const NOTHING = '[]';

export interface UserReader {
  metric: string;
  /** Takes a file's whole path or address. */
  matches(path: string): boolean;
  /** Absent for a reader that has its files ignored. */
  evaluate?(json: unknown): Promise<unknown>;
}

export function compileReader({ files, metric, jsonata }: ReaderSetting): UserReader {
  const isMatch = picomatch(`**/${files.replace(/^\.?\//, '')}{,.gz}`, { dot: true, windows: false });
  return {
    metric,
    matches: (path) => isMatch(path.replace(/[\\/]+/g, '/').replace(/^\//, '')),
    evaluate: jsonata === NOTHING ? undefined : evaluator(jsonata, subjectOf(metric)),
  };
}

/** Refuses an expression with a syntax error once, at the start, and not again for each file. */
export async function checkReaders(readers: ReaderSetting[]): Promise<void> {
  for (const { jsonata, metric } of readers.filter((reader) => reader.jsonata !== NOTHING)) {
    await parseExpression(jsonata, subjectOf(metric));
  }
}

function subjectOf(metric: string): string {
  return `The reader of ${metric}`;
}

/**
 * Each of the file's readers that finds rows in it gives its metric. If none does, the file may yet be in a built-in
 * format, as where they ask for `*.json`.
 */
export async function readWithReaders(bytes: Uint8Array, fileName: string, readers: UserReader[]): Promise<Artifact> {
  if (readers.length === 0) {
    return readArtifact(bytes, fileName);
  }
  if (readers.some(({ evaluate }) => !evaluate)) {
    return { contents: [], problems: [] };
  }
  const readBuiltIn = (failure: unknown) =>
    readArtifact(bytes, fileName).catch((error: unknown) => {
      throw error instanceof UnknownShape ? failure : error;
    });
  let json: unknown;
  try {
    json = parseJson(bytes);
  } catch (error) {
    return readBuiltIn(error);
  }
  const artifact = await checked(async (report) => {
    const contents: Content[][] = [];
    for (const { metric, evaluate } of readers) {
      // JSONata gives a list of one as that one, and nests what nested paths give.
      const rows = [(await evaluate?.(json)) ?? []].flat(LIMITS.nesting);
      contents.push(rows.length > 0 ? contentsOf(metric, plainRows(rows, report)) : []);
    }
    return contents.some(({ length }) => length > 0) ? contents.flat() : undefined;
  });
  return artifact ?? readBuiltIn(new UserError(`${subjectOf(readers[0].metric)} finds no rows in the file.`));
}
