/** Finds out which rules a cluster has and what is wrong with its metrics, by looking at a few moments. */
import { compareText, labelValue } from '../model/labels';
import { CAUSES, MEASURED_NODES, type Cause } from './causes';
import { RULE_INTERVAL_MS } from './constants';
import type { InstantValue, Prometheus } from './grid';
import type { Recordings } from './promql';
import { cpuUse, withInputs, type Stage } from './stages';

export interface Survey extends Recordings {
  /** The most nodes at any of the moments. */
  nodeCount: number;
  /** Sentences that say why this stage is missing or misleading, at the last moment that has data. */
  problemsOf(stage: Stage): string[];
}

const FACTS = inOneRequest({
  rule: 'group by (rule) (label_replace(group by (__name__) ({__name__=~"descheduler:.+"}), "rule", "$1", "__name__", "(.+)"))',
  evaluated: `max(timestamp(${cpuUse.record}))`,
  measured: `count(${MEASURED_NODES})`,
});
const FINDINGS = inOneRequest(CAUSES.map(({ finds }) => finds));

/** `times` are ascending. Only the first, middle and last are looked at, so a long range costs no more. */
export async function surveyCluster(prometheus: Prometheus, times: number[]): Promise<Survey> {
  const moments = [...new Set([0, 0.5, 1].map((share) => times[Math.round(share * (times.length - 1))]))];
  const answers = await Promise.all(moments.map((time) => prometheus.instant(FACTS, time)));
  const withData = moments.filter((_, index) => answers[index].length > 0);
  const facts = answers.flat();
  const findings = withData.length > 0 ? await prometheus.instant(FINDINGS, Math.max(...withData)) : [];

  function coverageOf({ record }: Stage) {
    const seen = answersTo('rule', facts).filter(({ labels }) => labels.rule === record).length;
    // Next to a moment with no data, a cluster may have lived with rules or without them.
    return seen === moments.length ? 'all' : seen > 0 || withData.length === 0 ? 'some' : 'none';
  }

  const evaluatedAt = Math.round(1000 * (answersTo('evaluated', facts).at(-1)?.value ?? 0));
  return {
    coverageOf,
    lagMs: (RULE_INTERVAL_MS - (evaluatedAt % RULE_INTERVAL_MS)) % RULE_INTERVAL_MS,
    nodeCount: Math.max(0, ...answersTo('measured', facts).map(({ value }) => value)),
    problemsOf: (stage) =>
      CAUSES.flatMap((cause, index) => {
        const nodes = answersTo(String(index), findings);
        return nodes.length > 0 && affects(cause, stage) ? [cause.explain(describeNodes(nodes))] : [];
      }),
  };
}

/** Each question's key comes back in the label `question`. */
function inOneRequest(questions: Record<string, string> | string[]): string {
  return Object.entries(questions)
    .map(([key, vector]) => `label_replace(${vector}, "question", "${key}", "", "")`)
    .join(' or ');
}

function answersTo(key: string, samples: InstantValue[]): InstantValue[] {
  return samples.filter(({ labels }) => labelValue(labels, 'question') === key);
}

function affects(cause: Cause, stage: Stage): boolean {
  return withInputs([stage]).some((part) => cause.affects.includes(part));
}

function describeNodes(nodes: InstantValue[]): string {
  const [first, ...others] = nodes.map(({ labels }) => labelValue(labels, 'instance')).sort(compareText);
  return others.length > 0 ? `${first} and ${others.length} more ${others.length > 1 ? 'nodes' : 'node'}` : first;
}
