/** Finds out which rules a cluster has and what is wrong with its metrics, by looking at a few moments. */
import { labelValue } from '../model/labels';
import { CAUSES, MEASURED_NODES, type Cause } from './causes';
import { RULE_INTERVAL_MS } from './constants';
import type { Prometheus, Sample } from './prometheus';
import type { Recordings } from './promql';
import { cpuUse, withInputs, type Stage } from './stages';

export interface Survey extends Recordings {
  /** The most nodes at any of the moments. */
  nodeCount: number;
  /** Sentences that say why this stage is missing or misleading. */
  problemsOf(stage: Stage): string[];
}

/** One request answers everything; the label `fact` tells the answers apart. */
const FACTS = Object.entries({
  rule: 'group by (rule) (label_replace(group by (__name__) ({__name__=~"descheduler:.+"}), "rule", "$1", "__name__", "(.+)"))',
  evaluated: `max(timestamp(${cpuUse.record}))`,
  measured: `count(${MEASURED_NODES})`,
  // One of the nodes, with their number as its value.
  ...CAUSES.map(({ finds }) => `topk(1, ${finds}) * on () group_left () count(${finds})`),
})
  .map(([fact, vector]) => `label_replace(${vector}, "fact", "${fact}", "", "")`)
  .join(' or ');

/** `times` are ascending. Only the first, middle and last are looked at, so a long range costs no more. */
export async function surveyCluster(prometheus: Prometheus, times: number[]): Promise<Survey> {
  const moments = new Set([0, 0.5, 1].map((share) => times[Math.round(share * (times.length - 1))]));
  const answers = await Promise.all([...moments].map((time) => prometheus.instant(FACTS, time)));
  const facts = answers.flat();
  const named = (fact: string) => facts.filter(({ labels }) => labelValue(labels, 'fact') === fact);

  const rules = named('rule').map(({ labels }) => labelValue(labels, 'rule'));
  const momentsWithData = answers.filter((answer) => answer.length > 0).length;
  function coverageOf({ record }: Stage) {
    const seen = rules.filter((rule) => rule === record).length;
    if (momentsWithData === 0) {
      // A test cluster may have lived and died between the moments.
      return 'some';
    }
    return seen === momentsWithData ? 'all' : seen > 0 ? 'some' : 'none';
  }
  const evaluatedAt = Math.round(1000 * (named('evaluated').at(-1)?.value ?? 0));
  return {
    coverageOf,
    nodeCount: Math.max(0, ...named('measured').map(({ value }) => value)),
    lagMs: (RULE_INTERVAL_MS - (evaluatedAt % RULE_INTERVAL_MS)) % RULE_INTERVAL_MS,
    problemsOf: (stage) =>
      CAUSES.flatMap((cause, index) => {
        const finding = named(String(index)).at(-1);
        return finding && harms(cause, stage) ? [cause.explain(describeNodes(finding))] : [];
      }),
  };
}

function harms(cause: Cause, stage: Stage): boolean {
  return withInputs([stage]).some((part) => cause.harms.includes(part));
}

function describeNodes({ labels, value: count }: Sample): string {
  const others = count > 1 ? ` and ${count - 1} more ${count > 2 ? 'nodes' : 'node'}` : '';
  return labelValue(labels, 'instance') + others;
}
