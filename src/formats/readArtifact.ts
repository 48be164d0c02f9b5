import { UserError } from '../model/problems';
import { apiAvailability } from './clusterLoader/apiAvailability';
import { apiServerMetrics } from './clusterLoader/apiServerMetrics';
import { describeFile } from './artifactName';
import { decodeText, unpack } from './decode';
import { etcdMetrics } from './clusterLoader/etcdMetrics';
import { isObject } from './fields';
import type { Content, JsonFormat, ReportProblem } from './format';
import { goBenchmark } from './go/goBenchmark';
import { blankImpossibleTimes } from './impossibleTimes';
import { parseJsonText, refuseNonContent } from './jsonText';
import { kubeBurnerJobSummary, kubeBurnerQuantiles } from './kubeBurner/summaries';
import { kubeBurnerDump } from './kubeBurner/dump';
import { kubeVirt } from './harnesses/kubeVirt';
import { perfData } from './clusterLoader/perfData';
import { plainCsv } from './plain/plainCsv';
import { plainResults } from './plain/plainResults';
import { resourceUsage } from './clusterLoader/resourceUsage';
import { clusterOoms, containerRestarts, systemPodMetrics } from './clusterLoader/restarts';
import { schedulingLatency, schedulingThroughput } from './clusterLoader/scheduling';

export { decodeText };

/** The first to recognise a file reads it. */
const JSON_FORMATS: JsonFormat[] = [
  resourceUsage,
  perfData,
  schedulingThroughput,
  schedulingLatency,
  etcdMetrics,
  apiServerMetrics,
  systemPodMetrics,
  containerRestarts,
  clusterOoms,
  apiAvailability,
  kubeBurnerQuantiles,
  kubeBurnerJobSummary,
  kubeBurnerDump,
  kubeVirt,
  plainResults,
];

/** An object, a list of objects or null; not a log line such as `[INFO] starting`. */
const OPENS_AS_JSON = /^\s*(\{\s*(["}]|$)|\[\s*([[\]{]|$)|null\s*$)/;

const CSV_NAME = /\.[ct]sv(\.gz)?$/i;

/** Enough to show the pattern. More would let one bad file drown the other warnings. */
const PROBLEMS_SHOWN = 5;

export interface Artifact extends Content {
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
export function readArtifact(bytes: Uint8Array, fileName: string): Artifact {
  const text = decodeText(unpack(bytes));
  const artifact = checked(
    (report) => readText(text, fileName, report),
    () => adviceFor(text, fileName)
  );
  const described = describeFile(fileName);
  return Object.assign(artifact, { metric: ('metric' in described && described.metric) || artifact.metric });
}

/** Gathers a format's problems, and takes out the numbers that cannot be true. */
export function checked(
  read: (report: ReportProblem) => Content | undefined,
  advise?: () => string | undefined
): Artifact {
  const problems: string[] = [];
  let problemCount = 0;
  const report: ReportProblem = (problem) => {
    if (++problemCount <= PROBLEMS_SHOWN) {
      problems.push(problem);
    }
  };
  const content = read(report);
  if (!content) {
    throw problemCount > 0 ? new UserError(problems[0]) : new UnknownShape(advise?.());
  }
  blankImpossibleTimes(content.tables, report);
  if (problemCount > PROBLEMS_SHOWN) {
    problems.push(`${problemCount - PROBLEMS_SHOWN} more were left out too.`);
  }
  return Object.assign(content, { problems });
}

function adviceFor(text: string, fileName: string): string | undefined {
  if (CSV_NAME.test(fileName)) {
    return 'To read a table, give it a header with the columns "name" and "value".';
  }
  return OPENS_AS_JSON.test(text) && /("\s*:|[[,])\s*-?\d[\d.eE+-]{0,30}\s*[,\]}]/.test(text)
    ? 'To read such JSON, add {files, metric, jsonata} to "readers" in the settings. With jsonata: "[]" it is ignored.'
    : undefined;
}

/** Any JSON file, under the limits and with the messages of an artifact. */
export function parseJson(bytes: Uint8Array): unknown {
  return parseJsonText(decodeText(unpack(bytes)));
}

function readText(text: string, fileName: string, report: ReportProblem): Content | undefined {
  refuseNonContent(text);
  if (!/\.json(\.gz)?$/i.test(fileName) && !OPENS_AS_JSON.test(text)) {
    const isTable = CSV_NAME.test(fileName);
    return (isTable ? undefined : goBenchmark(text, report)) ?? plainCsv(text, report);
  }
  let json: unknown;
  try {
    json = parseJsonText(text);
  } catch (error) {
    // Benchmark output can open with a line of a JSON log, or be the events of `go test -json`.
    const benchmarks = goBenchmark(text, report);
    if (!benchmarks) {
      throw error;
    }
    return benchmarks;
  }
  return isNothing(json) ? { metric: metricOfNothing(fileName), tables: [] } : readJson(json, report);
}

function readJson(json: unknown, report: ReportProblem): Content | undefined {
  for (const format of JSON_FORMATS) {
    const content = format(json, report);
    if (content) {
      return content;
    }
  }
  return undefined;
}

/** What producers write when they measured nothing. */
function isNothing(json: unknown): boolean {
  return json === null || (Array.isArray(json) ? json.length === 0 : isObject(json) && Object.keys(json).length === 0);
}

/** kube-burner starts a file's name with the metric that its content would have named. */
function metricOfNothing(fileName: string): string {
  return /^([a-zA-Z]+QuantilesMeasurement|jobSummary)/.exec(fileName)?.[0] ?? 'PerfData';
}
