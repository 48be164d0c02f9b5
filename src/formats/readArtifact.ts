import { UserError } from '../model/problems';
import { apiAvailability } from './apiAvailability';
import { apiServerMetrics } from './apiServerMetrics';
import { describeFile } from './artifactName';
import { decodeText, unpack } from './decode';
import { etcdMetrics } from './etcdMetrics';
import { isObject } from './fields';
import type { Content, JsonFormat, ReportProblem } from './format';
import { goBenchmark } from './goBenchmark';
import { parseJsonText, refuseNonContent } from './jsonText';
import { kubeBurnerJobSummary, kubeBurnerQuantiles } from './kubeBurner';
import { perfData } from './perfData';
import { resourceUsage } from './resourceUsage';
import { clusterOoms, containerRestarts, systemPodMetrics } from './restarts';
import { schedulingLatency, schedulingThroughput } from './scheduling';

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
];

/** An object, a list of objects or null; not a log line such as `[INFO] starting`. */
const OPENS_AS_JSON = /^\s*(\{\s*(["}]|$)|\[\s*([[\]{]|$)|null\s*$)/;

/** Enough to show the pattern. More would let one bad file drown the other warnings. */
const PROBLEMS_SHOWN = 5;

export interface Artifact extends Content {
  /** Why rows or numbers had to be left out, as sentences. */
  problems: string[];
}

/** The file is sound, but holds no result. */
export class UnknownShape extends UserError {}

/** Throws a `UserError` that gives the cause, and leaves naming the file to the caller. */
export function readArtifact(bytes: Uint8Array, fileName: string): Artifact {
  const problems: string[] = [];
  let problemCount = 0;
  const report: ReportProblem = (problem) => {
    if (++problemCount <= PROBLEMS_SHOWN) {
      problems.push(problem);
    }
  };
  const content = readText(decodeText(unpack(bytes)), fileName, report);
  if (!content && problemCount > 0) {
    throw new UserError(problems[0]);
  }
  if (!content) {
    throw new UnknownShape('The file holds no result in a known format.');
  }
  if (problemCount > PROBLEMS_SHOWN) {
    problems.push(`${problemCount - PROBLEMS_SHOWN} more were left out too.`);
  }
  const described = describeFile(fileName);
  return { ...content, metric: ('metric' in described && described.metric) || content.metric, problems };
}

/** Any JSON file, under the limits and with the messages of an artifact. */
export function parseJson(bytes: Uint8Array): unknown {
  return parseJsonText(decodeText(unpack(bytes)));
}

function readText(text: string, fileName: string, report: ReportProblem): Content | undefined {
  refuseNonContent(text);
  if (!/\.json(\.gz)?$/i.test(fileName) && !OPENS_AS_JSON.test(text)) {
    return goBenchmark(text, report);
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
