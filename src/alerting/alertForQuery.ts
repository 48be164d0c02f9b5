/** "Alert on this": the shipped rule, narrowed to the series of one query. */
import { isSet, type Filter } from '../model/filter';
import { compilePattern, literalPattern } from '../model/pattern';
import type { Query } from '../model/query';
import { compileWildcards, pickMetrics, statNames, wildcardPattern } from '../model/selector';
import type { Alias } from '../model/settings';
import { labelFilters } from '../series/seriesShape';
import { exportedName } from './exportedLabels';
import { grafanaRule, PROMETHEUS_UID } from './ruleForms';
import { regressionRule, sloRule, type AlertRule } from './rules';

export interface QueryAlert {
  /** PromQL. */
  expr: string;
  /** A whole rule file for Prometheus. */
  ruleFile: string;
  /** Grafana's new-rule page, filled in; it follows Grafana's root URL. */
  newRulePath: string;
  /** Sentences on where the alert would differ from the panel. */
  notes: string[];
}

/** `query` has its variables filled in. `aliases` are the data source's and `serve`'s, and `metrics` those of the query's jobs. */
export function alertForQuery(
  query: Query,
  { aliases = [], prometheusUid }: { aliases?: Alias[]; prometheusUid?: string } = {},
  metrics: string[] = []
): QueryAlert {
  const rule = ruleFor(query, aliases, metrics);
  return {
    expr: rule.expr,
    ruleFile: ruleFile(rule),
    newRulePath: `/alerting/new/alerting?defaults=${encodeURIComponent(JSON.stringify(form(rule, prometheusUid)))}`,
    notes: differences(query),
  };
}

function ruleFor(query: Query, aliases: Alias[], metrics: string[]): AlertRule {
  // Prometheus knows a chart of perf-dash only by the metrics, stats and labels behind it.
  const charts = query.metrics.map((name) => (name.includes('*') ? [] : pickMetrics([name], metrics)));
  const [chart] = charts.flat();
  const stats = query.stats.length > 0 || charts.length > 1 ? query.stats : (chart?.stats ?? []);
  const filters: Filter[] = [
    named('perf_job', everyNameOf(query.jobs, aliases)),
    named(
      'metric',
      charts.flatMap((picks, index) => (picks.length > 0 ? picks.map(({ metric }) => metric) : query.metrics[index]))
    ),
    named('stat', statNames(stats)),
    ...(charts.length === 1 ? (chart?.filters ?? []) : []),
    ...labelFilters(query)
      .filter(isSet)
      .map((filter) => ({ ...filter, label: exportedName(filter.label) })),
  ];
  const matchers = filters.filter(isSet).map(matcher).join(', ');
  if (query.kind === 'slo') {
    return sloRule(matchers);
  }
  const rule = regressionRule(matchers);
  const { minSize } = detectionOf(query);
  return minSize ? { ...rule, expr: `(${rule.expr}) >= ${minSize}` } : rule;
}

/** `serve` calls a job by its alias only where its own config has that alias, so the rule takes either name. */
export function everyNameOf(jobs: string[], aliases: Alias[]): string[] {
  if (jobs.length === 0) {
    return [];
  }
  const isAsked = compileWildcards(jobs);
  const sources = [...jobs, ...aliases.flatMap((alias) => (isAsked(alias.name) ? alias.jobs : []))];
  const isSource = compileWildcards(sources);
  return [...sources, ...aliases.flatMap((alias) => (alias.jobs.some(isSource) ? alias.name : []))];
}

/** A trend keeps these fields when its levels are switched off, but neither shows nor uses them. */
function detectionOf({ kind, overlays, detection }: Query): Query['detection'] {
  return kind === 'slo' || (kind === 'trend' && !overlays.includes('levels')) ? {} : detection;
}

function named(label: string, names: string[]): Filter {
  const isPattern = names.some((name) => name.includes('*'));
  return { label, operator: isPattern ? '=~' : '=', values: isPattern ? names.map(wildcardPattern) : names };
}

/** PromQL reads JSON's string escapes. */
function matcher({ label, operator, values: given }: Filter): string {
  const values = [...new Set(given)];
  const isPattern = operator.endsWith('~');
  if (isPattern) {
    values.forEach(compilePattern);
  }
  if (values.length === 1) {
    return `${label}${operator}${JSON.stringify(values[0])}`;
  }
  const alternatives = values.map((value) => (isPattern ? `(?:${value})` : literalPattern(value)));
  return `${label}${operator.startsWith('!') ? '!~' : '=~'}${JSON.stringify(alternatives.join('|'))}`;
}

/** Written out, since a YAML library would double the weight of the editor. */
function ruleFile({ name, expr, severity, annotations }: AlertRule): string {
  const quoted = (text: string) => `'${text.replaceAll("'", "''")}'`;
  return [
    'groups:',
    '  - name: perftrends-panel',
    '    rules:',
    `      - alert: ${name}`,
    `        expr: ${quoted(expr)}`,
    '        labels:',
    `          severity: ${severity}`,
    '        annotations:',
    ...Object.entries(annotations).map(([key, text]) => `          ${key}: ${quoted(text)}`),
    '',
  ].join('\n');
}

function form(rule: AlertRule, prometheusUid?: string): object {
  const { data, labels, annotations, ...states } = grafanaRule(rule, prometheusUid || PROMETHEUS_UID);
  const pairs = (record: Record<string, string>) => Object.entries(record).map(([key, value]) => ({ key, value }));
  return {
    ...states,
    name: rule.name,
    queries: data.map((step) => ({ ...step, queryType: '' })),
    evaluateFor: '0s',
    labels: pairs(labels),
    annotations: pairs(annotations),
  };
}

function differences(query: Query): string[] {
  const { across, groupBy, runs } = query;
  const notes: Array<[applies: boolean, note: string]> = [
    [
      across !== 'max' || groupBy.length > 0,
      'Alerts judge each series alone, at the maximum of its members, whatever this query folds or groups.',
    ],
    [runs.filters.some(isSet), "This query's filters on runs do not apply to the alert."],
    [
      runs.exclude.length > 0,
      'To leave these runs out of the alert too, add them to excludedRuns in the config of serve.',
    ],
    [detectionOf(query).sensitivity !== undefined, 'The sensitivity of an alert is set in the config of serve.'],
    [
      detectionOf(query).minSize !== undefined,
      'The rule leaves out smaller changes than this query asks for, but cannot add those below the minSize of serve.',
    ],
  ];
  return notes.flatMap(([applies, note]) => (applies ? note : []));
}
