import { UserError } from '../model/problems';
import { maskAddresses } from '../model/secrets';
import { describeFile, describeProfile, isTableName } from './artifactName';
import { decodeText, NotText, unpack } from './decode';
import { excerpt, isObject } from './fields';
import type { ArtifactFile, Content, Format, ReportProblem } from './format';
import { FORMATS } from './formats';
import { blankImpossibleTimes } from './impossibleTimes';
import { parseJsonText, refuseNonContent } from './jsonText';

/** An object, a list of objects or null; not a log line such as `[INFO] starting`. */
const OPENS_AS_JSON = /^\s*(\{\s*(["}]|$)|\[\s*([[\]{]|$)|null\s*$)/;

const JSON_NAME = /\.json(\.gz)?$/i;

/** Enough to show the pattern. More would let one bad file drown the other warnings. */
const PROBLEMS_SHOWN = 5;

export interface Artifact {
  contents: Content[];
  /** Why rows or numbers had to be left out, as sentences. */
  problems: string[];
}

/** The file is sound, but in no known format. `advice` is there if it may hold results all the same. */
export class UnknownShape extends UserError {
  constructor(readonly advice?: string) {
    super(`The file holds no result in a known format. ${advice ?? ''}`.trimEnd());
  }
}

/** Throws a `UserError` that gives the cause, and leaves naming the file to the caller. */
export async function readArtifact(bytes: Uint8Array, fileName: string): Promise<Artifact> {
  const file = new LazyFile(fileName, unpack(bytes));
  const artifact = await checked((report) => readByFormat(file, report)).catch((error: unknown) => {
    // Logs and programs lie beside results, under any name, and need not be text.
    const mayBeOther = error instanceof NotText && !JSON_NAME.test(fileName) && !isTableName(fileName);
    throw mayBeOther ? new UnknownShape(fileName.includes('.') ? error.message : undefined) : error;
  });
  if (!artifact) {
    throw new UnknownShape(adviceFor(file));
  }
  const described = describeFile(fileName);
  for (const content of artifact.contents) {
    content.metric = ('metric' in described && described.metric) || content.metric;
  }
  return artifact;
}

/** Gathers the problems of a reading, and takes out the numbers that cannot be true. */
export async function checked(read: (report: ReportProblem) => ReturnType<Format>): Promise<Artifact | undefined> {
  const problems: string[] = [];
  let problemCount = 0;
  const report: ReportProblem = (problem) => {
    if (++problemCount <= PROBLEMS_SHOWN) {
      problems.push(problem);
    }
  };
  const reading = await read(report);
  const contents = [reading ?? []].flat();
  if (contents.length === 0 && problemCount > 0) {
    throw new UserError(problems[0]);
  }
  contents.forEach(({ tables }) => blankImpossibleTimes(tables, report));
  contents.forEach(({ tables }) => tables.forEach(maskAddresses));
  if (problemCount > PROBLEMS_SHOWN) {
    problems.push(`${problemCount - PROBLEMS_SHOWN} more were left out too.`);
  }
  return reading && { contents, problems };
}

/** Any JSON file, under the limits and with the messages of an artifact. */
export function parseJson(bytes: Uint8Array): unknown {
  return parseJsonText(decodeText(unpack(bytes)));
}

async function readByFormat(file: LazyFile, report: ReportProblem) {
  for (const format of FORMATS) {
    const reading = format(file, report);
    const settled = reading && (await reading);
    if (settled) {
      return settled;
    }
  }
  if (file.jsonFault) {
    throw file.jsonFault;
  }
  return isNothing(file.json) ? { metric: metricOfNothing(file.name), tables: [] } : undefined;
}

class LazyFile implements ArtifactFile {
  /** Kept until no format wants the text: benchmark output can open with a line of a JSON log. */
  jsonFault?: unknown;
  private decoded?: string;
  private parsed?: { json: unknown };

  constructor(
    readonly name: string,
    readonly bytes: Uint8Array
  ) {}

  get text(): string {
    if (this.decoded === undefined) {
      refuseNonContent((this.decoded = decodeText(this.bytes)));
    }
    return this.decoded;
  }

  get json(): unknown {
    if (!this.parsed) {
      this.parsed = { json: this.parse(this.text) };
      // A large text that outlives one collection stays until a full one. Few formats want both forms.
      this.decoded = this.parsed.json === undefined ? this.decoded : undefined;
    }
    return this.parsed.json;
  }

  private parse(text: string): unknown {
    try {
      return JSON_NAME.test(this.name) || OPENS_AS_JSON.test(text) ? parseJsonText(text) : undefined;
    } catch (error) {
      this.jsonFault = error;
      return undefined;
    }
  }
}

function adviceFor({ name, text, json }: ArtifactFile): string | undefined {
  if (describeProfile(name)) {
    return `In place of a profile it holds ${text.trim() ? excerpt(text.trim()) : 'nothing'}.`;
  }
  if (isTableName(name)) {
    return 'To read a table, give it the columns "name" and "value", or put units in its header, as in "p99 (ms)".';
  }
  return json !== undefined && /("\s*:|[[,])\s*-?\d[\d.eE+-]{0,30}\s*[,\]}]/.test(text)
    ? 'To read such JSON, add {files, metric, jsonata} to "readers" in the settings. With jsonata: "[]" it is ignored.'
    : undefined;
}

/** What producers write when they measured nothing. */
function isNothing(json: unknown): boolean {
  return json === null || (Array.isArray(json) ? json.length === 0 : isObject(json) && Object.keys(json).length === 0);
}

/** kube-burner starts a file's name with the metric that its content would have named. */
function metricOfNothing(fileName: string): string {
  return /^([a-zA-Z]+QuantilesMeasurement|jobSummary)/.exec(fileName)?.[0] ?? 'PerfData';
}
