import type { DataFrame } from '@grafana/data';
import { formatLabels } from '../../model/labels';
import type { NamesAnswer, NamesRow, Proposal } from '../../answers/names';
import { countColumn, JOB_COLUMN } from './columns';
import { tableFrame } from './tableFrame';

const NAMES_PER_CELL = 200;
const INSPECTABLE = { custom: { inspect: true } };

type Row = Omit<NamesRow, 'runs' | 'members'> & Partial<NamesRow> & { proposedRule?: string };

/** Proposed rules come first, each as the series that it would make. */
export function namesTable({ rows: named, proposals }: NamesAnswer): DataFrame {
  const rows: Row[] = [...proposals.flatMap(proposedRows), ...named];
  const severalMetrics = rows.some(({ metric }) => metric !== rows[0].metric);
  return tableFrame<Row>('Names', rows, [
    JOB_COLUMN,
    ...(severalMetrics ? [{ name: 'Metric', value: ({ metric }: Row) => metric }] : []),
    { name: 'Series', value: ({ labels }) => formatLabels(labels), config: INSPECTABLE },
    { name: 'Rules', value: ({ rules }) => rules.join(', ') || 'none', width: 220 },
    { name: 'Proposed rule', value: ({ proposedRule }) => proposedRule, config: INSPECTABLE, optional: true },
    countColumn('Members', ({ members }) => members),
    countColumn('Runs', ({ runs }) => runs),
    { name: 'Raw names', value: listNames, config: INSPECTABLE },
  ]);
}

function proposedRows({ metric, label, rule, merges }: Proposal): Row[] {
  return merges.map(({ canonical, values }) => ({
    job: '',
    metric,
    labels: { [label]: canonical },
    rules: [`${rule.name} (proposed)`],
    rawNames: values,
    hasMoreNames: false,
    // JSON is YAML too, and fits on one line.
    proposedRule: JSON.stringify(rule),
  }));
}

function listNames({ rawNames, hasMoreNames }: Row): string {
  const unlisted = rawNames.length - NAMES_PER_CELL;
  const listed = rawNames.slice(0, NAMES_PER_CELL).join(', ');
  return unlisted > 0 ? `${listed} and ${hasMoreNames ? 'over ' : ''}${unlisted} more` : listed;
}
