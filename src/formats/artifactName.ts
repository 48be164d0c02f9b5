import { isProfile, PROFILE_SUFFIX } from '../model/profile';

export type FileDescription =
  | {
      /** Why the file is not worth a download. */
      passedOver: string;
    }
  | {
      /** Absent for a freely named file, whose content decides. */
      metric?: string;
      /** Epoch milliseconds. */
      time?: number;
      /** The name without its extension. */
      stem: string;
    };

/** kube-burner's summary of a run, as a file and as a metric. */
export const JOB_SUMMARY = 'jobSummary';

/** Not even for a reader of `*.json`. Matched without `.gz`. */
const NEVER_RESULTS: Array<[RegExp, string]> = [
  [/^\.|^(thumbs\.db|desktop\.ini)$/i, 'a hidden file'],
  [/~$|^~\$|^#.*#$|\.(bak|orig|swp|tmp|part|crdownload)$/i, 'a backup or a temporary file'],
  [/^(started|finished|prowjob|podinfo|metadata|clone-records|sidecar-logs)\.json$/i, "Prow's record of the run"],
];

/** What lies beside results under an extension that results have too. */
const NEIGHBOURS: Array<[RegExp, string]> = [
  ...NEVER_RESULTS,
  [/^latest-build\.txt$/i, "Prow's pointer to the newest run"],
  [/^ci-operator/i, "OpenShift's record of the run"],
  [/^cl2-metadata\b/i, "ClusterLoader2's record of the run"],
  [/\.log\b|^(build|clone|process)-log\.txt$/i, 'a log'],
  [/\.prof$|^(trace|cover|coverage)\.out$/i, 'a profile of another format'],
  [/^(?!GenericPrometheusQuery|.*\.json$).*Profile/, 'a profile of another format'],
  [/^junit/i, 'a JUnit report'],
  [/_failedpods_/i, 'a dump of failed pods'],
  [/^PodPeriodicCommand[-_]/, 'the output of commands that ClusterLoader2 ran in pods'],
  [/^NodeHealthTracker_/, "ClusterLoader2's count of the nodes that were ready at the end"],
  [/^[a-z][A-Za-z]*LatencyMeasurement[-.]|-podLatency\.json$/, "kube-burner's record of each object"],
  [/^(readme|license|notice|owners|makefile|dockerfile)(\.txt)?$/i, 'a document'],
];

/** `.stdout` and those after it are bent's, the Go project's benchmark runner. */
const RESULT_EXTENSIONS = [
  '',
  'json',
  'csv',
  'tsv',
  'txt',
  'bench',
  'out',
  'stdout',
  'build',
  'benchsize',
  'benchdwarf',
];

/** github-action-benchmark's file, also where a browser or a person has added to its name. No other script is read. */
const HISTORY_SCRIPT = /(?<![a-z])data(?![a-z]).*\.js$/i;

/** `PodStartupLatency_load`, `APIResponsiveness_load`, `GenericPrometheusQuery Init Events_load`; not `Run_1`. */
const MEASUREMENT_AND_TEST = /^(?=[A-Z][a-z\d]*[A-Z])(?=[A-Z\d]*[a-z])[A-Za-z\d]+( [^_]*)?_/;

const UUID = /-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** What a file's name alone tells, so that only results are downloaded. A user's reader knows better than the name. */
export function describeFile(name: string, hasReader = false): FileDescription {
  const profile = describeProfile(name);
  if (profile) {
    return profile;
  }
  const unzipped = name.replace(/\.gz$/i, '');
  const neighbour = (hasReader ? NEVER_RESULTS : NEIGHBOURS).find(([pattern]) => pattern.test(unzipped));
  if (neighbour) {
    return { passedOver: neighbour[1] };
  }
  const [suffix = '', extension = ''] = /\.([a-z][a-z\d]*|7z)$/i.exec(unzipped) ?? [];
  if (!hasReader && !RESULT_EXTENSIONS.includes(extension.toLowerCase()) && !HISTORY_SCRIPT.test(unzipped)) {
    return { passedOver: `a ${suffix} file, which no result format uses` };
  }
  const stem = unzipped.slice(0, unzipped.length - suffix.length);
  // A uuid's digits can pass for a date.
  if (UUID.test(stem)) {
    return { stem };
  }
  const stamp = timeInName(stem);
  const isStamped = stamp !== undefined && /._$/.test(stamp.before);
  const untimed = isStamped ? stamp.before.slice(0, -1) : stem;
  const namesMetric = !hasReader && ((isStamped && stamp.hasClock) || MEASUREMENT_AND_TEST.test(stem));
  return { stem, ...(namesMetric && { metric: untimed }), ...(stamp && { time: stamp.time }) };
}

/** The last two are what Go's manual calls the files of `go test -cpuprofile` and its likes. */
const PROFILE_EXTENSION = /(\.pprof|\.pb(?=\.gz$)|(?<=^(cpu|mem|heap|block|mutex))\.(prof|out))(\.gz)?$/i;

export function describeProfile(name: string): { metric: string; stem: string; time?: number } | undefined {
  const stem = name.replace(PROFILE_EXTENSION, '');
  if (stem === name || NEVER_RESULTS.some(([pattern]) => pattern.test(name))) {
    return undefined;
  }
  const stamp = timeInName(stem);
  const untimed = stamp ? stamp.before.replace(/[-_. ]$/, '') || 'profile' : stem;
  return { stem, metric: isProfile(untimed) ? untimed : untimed + PROFILE_SUFFIX, ...(stamp && { time: stamp.time }) };
}

export function isTableName(name: string): boolean {
  return /\.[ct]sv(\.gz)?$/i.test(name);
}

/** What a colon becomes on file systems and in downloads that forbid it. */
const COLON = String.raw`(?:[:_.\-\uf03a\uff1a\ua789]|%3A)?`;
const DATE = String.raw`(?<!\d)((?:19|20)\d\d)-?(\d\d)-?(\d\d)`;
const CLOCK = String.raw`[T_ -](\d\d)${COLON}(\d\d)${COLON}(\d\d)(\.\d{1,9})?`;
const ZONE = String.raw`Z|([+ _-]|%2B)(0\d|1[0-4])${COLON}(00|30|45)`;
const TIME = new RegExp(`${DATE}(?:${CLOCK}(?:${ZONE})?)?(?!\\d)`, 'gi');

interface TimeInName {
  /** Epoch milliseconds. A time with no offset is taken as UTC. */
  time: number;
  /** The text that leads up to it. */
  before: string;
  /** False for a bare date. */
  hasClock: boolean;
}

/** The last date or time that a name holds: `2026-01-02`, `20260102T030405` or `2026-01-02T03:04:05+08:00`. */
export function timeInName(name: string): TimeInName | undefined {
  let last: TimeInName | undefined;
  // Not `matchAll`, which copies the pattern for each of a bucket's many names.
  for (let match = TIME.exec(name); match; match = TIME.exec(name)) {
    const time = timeOf(match);
    last = Number.isNaN(time) ? last : { time, before: name.slice(0, match.index), hasClock: match[4] !== undefined };
  }
  return last;
}

function timeOf(match: RegExpMatchArray): number {
  const [, year, month, day, hour = '00', minute = '00', second = '00', fraction = '', sign, hours, minutes] = match;
  const offset = sign ? `${sign === '-' ? '-' : '+'}${hours}:${minutes}` : 'Z';
  // Some engines carry 31 February over into March.
  const dayExists = Number(day) <= 28 || new Date(`${year}-${month}-${day}`).getUTCDate() === Number(day);
  return dayExists ? Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}${fraction}${offset}`) : NaN;
}
