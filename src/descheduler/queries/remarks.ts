import type { Answer } from '../../series/engine';
import { isChangedBy } from '../promql';
import { NODE_STAGES, withInputs } from '../stages';
import type { ClusterScope, StageValues } from './scope';

export const REPLAY_NOTE =
  'Recorded evictions are replayed, not re-simulated: under other constants, other pods would have moved.';

export const NOT_SCRAPED = 'Evictions are unknown for a time in which Prometheus did not scrape the descheduler.';

/** What an answer says besides its numbers. Notes tell how it came about, and are no cause for worry. */
export interface Remarks extends Answer {
  notes: string[];
}

export function remarksOn(scope: ClusterScope, perGrid: StageValues[]): Remarks {
  const problems = scope.survey.problemsOf(scope.stage);
  const warnings = problems.map((message) => ({ message }));
  if (perGrid.every(({ values }) => values[0].size === 0)) {
    const message =
      'Prometheus has no node metrics (node_cpu_seconds_total) for this time. Check that it scrapes node-exporter.';
    return { warnings: warnings.length > 0 ? warnings : [{ message }], notes: [] };
  }
  if (perGrid.every(({ sets }) => sets.length === 0)) {
    return { warnings, notes: ['No live node is in the selected node groups.'] };
  }
  return { warnings, notes: [...noteOnRules(scope), ...noteOnWhatIf(scope)] };
}

function noteOnRules({ stage, survey }: ClusterScope): string[] {
  if (survey.coverageOf(stage) === 'all') {
    return [];
  }
  const rules = withInputs(NODE_STAGES);
  const recorded = rules.filter((rule) => survey.coverageOf(rule) !== 'none');
  return [
    survey.coverageOf(stage) === 'none'
      ? `The cluster has ${recorded.length} of the ${rules.length} rules, so the rest is computed from what exists.`
      : 'Where the cluster has not recorded this stage, it is computed from what exists.',
  ];
}

function noteOnWhatIf({ stage, variants: [, whatIf] }: ClusterScope): string[] {
  if (!whatIf) {
    return [];
  }
  return [isChangedBy(stage, whatIf) ? REPLAY_NOTE : `The what-if leaves this stage (${stage.title}) as it is today.`];
}
