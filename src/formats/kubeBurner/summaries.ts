/** kube-burner's summaries: lists of documents, each of which names its metric, its job and its run. */
import { groups, max, min } from 'd3-array';
import type { Labels } from '../../model/labels';
import { JOB_SUMMARY } from '../artifactName';
import { entriesOf, field, flatten, keyIn, listOf, textOf } from '../fields';
import type { Content, Format, ReportProblem, RunClues } from '../format';
import { labelsOf, measuresOf, reportedNumber, tablesOf, type Item, type Measure } from '../items';
import { withoutUnmeasuredPhases } from '../podPhases';
import { NANOSECONDS_PER_MS } from '../quantity';
import { isSummaryStat, statName } from '../../model/statName';
import { STEP_ID } from './steps';

const JOB_STATS: Array<Omit<Measure, 'value'>> = [
  { stat: 'elapsedTime', unit: 's', better: 'lower' },
  { stat: 'achievedQps', unit: '1/s', better: 'higher' },
];

/** A summary's own fields. The others at its top describe the cluster, or are the user's. */
const SUMMARY_FIELD =
  /^(uuid|metricName|job(Name|Config)|metadata|version|passed|executionErrors|elapsedTime|achievedQps)$|timestamp$/i;

/** The settings of a job that decide how much load it makes. */
const LOAD_SETTINGS = ['name', 'jobIterations', 'qps', 'burst'];

const CLUSTER_VERSIONS = ['ocpVersion', 'k8sVersion', 'kubernetesVersion', 'clusterVersion'];

/** kube-burner adds to the files that are there, so one can hold many runs. */
export function eachRunOf(documents: unknown[], read: (ofRun: unknown[]) => Content): Content[] | undefined {
  const runs = groups(documents, (document) => field(document, 'uuid'));
  return runs.length > 0 ? runs.map(([, ofRun]) => read(ofRun)) : undefined;
}

export const kubeBurnerQuantiles: Format = ({ json }, report) => {
  const all = listOf(json).filter((document) => keyIn(document, 'quantileName'));
  return eachRunOf(all, (documents) => {
    const metric = metricOf(documents[0]) || 'podLatencyQuantilesMeasurement';
    const items = documents.map((document) => quantileItem(document, metric, report));
    return { metric, tables: tablesOf(withoutUnmeasuredPhases(items, 'quantileName', report)), run: runOf(documents) };
  });
};

export const kubeBurnerJobSummary: Format = ({ json }, report) => {
  const all = listOf(json).filter((document) => metricOf(document) === JOB_SUMMARY);
  return eachRunOf(all, (documents) => {
    const items = documents.map((document) => ({
      labels: jobOf(document),
      measures: JOB_STATS.filter(({ stat }) => keyIn(document, stat)).map((quantity) => ({
        ...quantity,
        value: reportedNumber(field(document, quantity.stat), quantity.stat, report),
      })),
    }));
    const run = { ...runOf(documents, factsOfSummary(documents[0])), steps: stepsOf(documents) };
    return { metric: JOB_SUMMARY, tables: tablesOf(items), run };
  });
};

function stepsOf(summaries: unknown[]): Labels | undefined {
  const steps = summaries
    .filter(stepOf)
    .map((summary) => [stepOf(summary), textOf(field(field(summary, 'jobConfig'), 'jobIterations'))]);
  return steps.length > 0 ? Object.fromEntries(steps) : undefined;
}

function stepOf(document: unknown): string {
  return textOf(field(document, STEP_ID) ?? field(field(document, 'metadata'), STEP_ID));
}

function factsOfSummary(summary: unknown): Labels {
  return labelsOf({
    ...flatten(Object.fromEntries(entriesOf(summary).filter(([key]) => !SUMMARY_FIELD.test(key)))),
    ...Object.fromEntries(LOAD_SETTINGS.map((key) => [`jobConfig.${key}`, field(field(summary, 'jobConfig'), key)])),
    kubeBurnerVersion: field(summary, 'version'),
  });
}

function quantileItem(document: unknown, fileMetric: string, report: ReportProblem): Item {
  const metricName = metricOf(document) || fileMetric;
  // No unit is written: service latencies are in nanoseconds, all others in milliseconds.
  const perMs = metricName.startsWith('svcLatency') ? NANOSECONDS_PER_MS : 1;
  const stats = Object.fromEntries(entriesOf(document).filter(([key]) => isSummaryStat(statName(key))));
  const measures = measuresOf(stats, { unit: 'ms', better: 'lower' }, report);
  return {
    labels: {
      ...labelsOf(field(document, 'labels')),
      ...jobOf(document),
      ...(metricName !== fileMetric && { metricName }),
      quantileName: textOf(field(document, 'quantileName')),
    },
    measures: measures.map((measure) => ({ ...measure, value: measure.value / perMs })),
  };
}

export function metricOf(document: unknown): string {
  return textOf(field(document, 'metricName'));
}

export function jobOf(document: unknown): Labels {
  const jobName = textOf(field(document, 'jobName') ?? field(field(document, 'jobConfig'), 'name'));
  return { [STEP_ID]: stepOf(document), jobName };
}

export function runOf(documents: unknown[], facts: Labels = {}): RunClues {
  const texts = (key: string) => documents.map((document) => textOf(field(document, key))).filter(Boolean);
  const metadata = labelsOf({ ...facts, ...flatten(field(documents[0], 'metadata')), [STEP_ID]: '' });
  // A job that failed leaves `passed` out, and lists its errors.
  const verdicts = [...texts('passed'), ...texts('executionErrors')];
  return {
    id: texts('uuid')[0],
    start: min(texts('timestamp').map(Date.parse)),
    end: max(texts('endTimestamp').map(Date.parse)),
    passed: verdicts.length > 0 ? verdicts.every((verdict) => verdict === 'true') : undefined,
    version: CLUSTER_VERSIONS.map((key) => textOf(field(metadata, key))).find(Boolean),
    metadata,
  };
}
