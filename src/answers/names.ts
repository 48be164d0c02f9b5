import { groups } from 'd3-array';
import { giveWay } from '../model/giveWay';
import { compareText, formatLabels, labelValue, type Labels } from '../model/labels';
import type { Query } from '../model/query';
import { listSome } from '../model/suggest';
import type { Table } from '../model/table';
import { proposeRules } from '../names/proposeRules';
import { churnIn } from '../series/churnIn';
import { createContext, type Answer, type QueryScope, type Engine } from '../series/engine';
import { loadSeries, planSeries, type MetricPlan } from '../series/loadSeries';
import { proposeSplit, type SplitProposal } from '../series/proposeSplit';
import { membersOf, type Members } from '../series/rollUp';
import { withSplit } from '../series/splitRuns';
import { defineKind, type Sheet } from './kind';
import { queryOf, requiredJob, requiredMetric, seriesOptions } from './options';

/** Raw names listed for one series. A 5,000-node job makes half a million; one run's are always listed whole. */
const LISTED_NAMES = 10_000;

/** The raw names that went into the series with these labels. */
export interface NamesRow {
  job: string;
  metric: string;
  labels: Labels;
  /** The rules that applied; none where the names were kept as they are. */
  rules: string[];
  /** Distinct, newest run first. */
  rawNames: string[];
  /** True where older runs had further names than `rawNames` lists. */
  hasMoreNames: boolean;
  runs: number;
  /** The most members that one run had. */
  members: number;
}

export type Proposal = ReturnType<typeof proposeRules>[number] & { metric: string; label: string };

export interface NamesAnswer extends Answer {
  rows: NamesRow[];
  /** Rules for labels whose values do not recur from run to run, each with what it would merge. */
  proposals: Proposal[];
  /** Keys of runs' metadata that explain why series have several levels. */
  splitProposals: SplitProposal[];
}

export const namesKind = defineKind({
  usage: 'names [name...]',
  description: 'show what pod and node names become; reads a name a line from standard input if none is given',
  source: 'in',
  options: { ...seriesOptions, ...requiredJob, ...requiredMetric },
  async reply(options, { engine, scope }) {
    const { rows, proposals, splitProposals, warnings } = await explainNames(engine, queryOf(options), scope);
    const notes = proposals.flatMap(({ label, rule, merges }) => [
      `The values of ${label} do not recur. Add this under namingRules:`,
      `  - ${JSON.stringify(rule)}`,
      ...merges.map(({ canonical, values }) => `    # ${canonical}: ${listSome(values)}`),
    ]);
    return {
      result: { rows, proposals, splitProposals },
      sheet: { ...namesSheet({ rows, proposals: [] }), notes },
      warnings,
    };
  },
});

export async function explainNames(engine: Engine, query: Query, scope: QueryScope): Promise<NamesAnswer> {
  const context = createContext(scope);
  const ungrouped = { ...query, groupBy: [] };
  const loaded = await loadSeries(engine, ungrouped, context);
  const splitProposals = groups(loaded, ({ runs }) => runs).flatMap(([, series]) => proposeSplit(series) ?? []);
  const proposals = churnIn(loaded).flatMap((churn) =>
    proposeRules(churn).map((proposal) => ({ ...proposal, metric: churn.metric, label: churn.label }))
  );
  const rows: NamesRow[] = [];
  for (const plan of (await planSeries(engine, ungrouped, context)).plans) {
    const tallies = new Map<string, Tally>();
    const labelled = withSplit(plan.split ?? {});
    // One run at a time, so that the listed names are the newest whichever download ends first.
    for (const run of plan.runs.toReversed()) {
      const tables = await engine.results.tables(run, plan.metric, context);
      await giveWay();
      for (const table of tables) {
        membersOf(table, engine.namer)
          .map((members) => ({ ...members, id: labelled(members.id) }))
          .filter(({ id }) => plan.shape.wants(id))
          .forEach((members) => tally(tallies, `${run.job}/${run.id}`, table, members));
      }
    }
    const ordered = [...tallies].sort(([a], [b]) => compareText(a, b));
    rows.push(...ordered.map(([, each]) => toRow(plan, each)));
  }
  return { rows, proposals, splitProposals, warnings: context.warnings() };
}

interface Tally extends Pick<NamesRow, 'labels' | 'hasMoreNames' | 'members'> {
  rules: Set<string>;
  rawNames: Set<string>;
  runs: Set<string>;
}

function tally(tallies: Map<string, Tally>, run: string, table: Table, { id: { labels }, rows, rules }: Members): void {
  const key = JSON.stringify(labels);
  const seen = tallies.get(key) ?? {
    labels,
    rules: new Set(),
    rawNames: new Set(),
    hasMoreNames: false,
    runs: new Set(),
    members: 0,
  };
  tallies.set(key, seen);
  seen.runs.add(run);
  seen.members = Math.max(seen.members, rows.length);
  rules.forEach((rule) => seen.rules.add(rule));
  for (const row of seen.hasMoreNames ? [] : rows) {
    const name = rawName(table, row, labels);
    if (seen.rawNames.size < LISTED_NAMES || seen.runs.size === 1) {
      seen.rawNames.add(name);
    } else if (!seen.rawNames.has(name)) {
      seen.hasMoreNames = true;
    }
  }
}

/** The row's labels that naming changed, or all of them where it changed none. */
function rawName({ labels: columns }: Table, row: number, canonical: Labels): string {
  const present = columns.filter(({ values }) => values[row] !== '');
  const changed = present.filter(({ name, values }) => values[row] !== labelValue(canonical, name));
  return (changed.length > 0 ? changed : present).map(({ values }) => values[row]).join(' ');
}

function toRow({ job, metric }: MetricPlan, { rules, rawNames, runs, ...rest }: Tally): NamesRow {
  return { job: job.name, metric, ...rest, rules: [...rules].sort(), rawNames: [...rawNames], runs: runs.size };
}

/** More make a table slow to draw. */
const NAMES_PER_CELL = 200;

type SheetRow = Omit<NamesRow, 'runs' | 'members'> & Partial<NamesRow> & { proposedRule?: string };

/** Proposed rules come first, each as the series that it would make. */
export function namesSheet({ rows: named, proposals }: Pick<NamesAnswer, 'rows' | 'proposals'>): Sheet<SheetRow> {
  const proposed = proposals.flatMap(({ metric, label, rule, merges }) =>
    merges.map(({ canonical, values }) => ({
      job: '',
      metric,
      labels: { [label]: canonical },
      rules: [`${rule.name} (proposed)`],
      rawNames: values,
      hasMoreNames: false,
      // JSON is YAML too, and fits on one line.
      proposedRule: JSON.stringify(rule),
    }))
  );
  const rows: SheetRow[] = [...proposed, ...named];
  const severalMetrics = rows.some(({ metric }) => metric !== rows[0].metric);
  return {
    rows,
    columns: [
      { title: 'Job', only: 'panel', value: ({ job }) => job },
      { title: 'Metric', only: 'panel', value: ({ metric }) => (severalMetrics ? metric : ''), optional: true },
      { title: 'Series', header: 'labels', value: ({ labels }) => formatLabels(labels), minWidth: 200 },
      { title: 'Rules', only: 'panel', value: ({ rules }) => rules.join(', ') || 'none', width: 220 },
      { title: 'Rules', only: 'terminal', value: ({ rules }) => rules.join(', ') },
      {
        title: 'Proposed rule',
        only: 'panel',
        value: ({ proposedRule }) => proposedRule,
        minWidth: 200,
        optional: true,
      },
      { title: 'Runs', type: 'count', value: ({ runs }) => runs },
      { title: 'Members', type: 'count', value: ({ members }) => members },
      { title: 'Raw names', only: 'panel', value: listNames, minWidth: 200 },
      { title: 'Raw names', only: 'terminal', value: ({ rawNames }) => listSome(rawNames) },
    ],
  };
}

function listNames({ rawNames, hasMoreNames }: SheetRow): string {
  const unlisted = rawNames.length - NAMES_PER_CELL;
  const listed = rawNames.slice(0, NAMES_PER_CELL).join(', ');
  return unlisted > 0 ? `${listed} and ${hasMoreNames ? 'over ' : ''}${unlisted} more` : listed;
}
