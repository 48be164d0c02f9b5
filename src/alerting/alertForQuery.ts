/** "Alert on this": the shipped rule, narrowed to the series of one query. */
import { statName } from '../formats/statName';
import { isSet, type Filter } from '../model/filter';
import { compilePattern, literalPattern } from '../model/pattern';
import type { Query } from '../model/query';
import type { Alias } from '../model/settings';
import { labelFilters } from '../series/seriesShape';
import { exportedName } from './exportedLabels';
import { grafanaRule, PROMETHEUS_UID } from './ruleForms';
import { regressionRule, sloRule, type AlertRule } from './rules';

export interface QueryAlert {
  /** PromQL. */
  expr: string;
  /** One entry for the `rules` of a Prometheus rule group. */
  ruleText: string;
  /** Grafana's new-rule page, filled in; it follows Grafana's root URL. */
  newRulePath: string;
  /** Sentences on where the alert would differ from the panel. */
  notes: string[];
}

/** `query` has its variables filled in. The settings are the data source's. */
export function alertForQuery(query: Query, settings: { aliases?: Alias[]; prometheusUid?: string } = {}): QueryAlert {
  const { aliases = [], prometheusUid } = settings;
  const rule = ruleFor(query, aliases);
  return {
    expr: rule.expr,
    ruleText: ruleText(rule),
    newRulePath: `/alerting/new/alerting?defaults=${encodeURIComponent(JSON.stringify(form(rule, prometheusUid)))}`,
    notes: differences(query),
  };
}

function ruleFor(query: Query, aliases: Alias[]): AlertRule {
  const aliasOf = (job: string) => aliases.find(({ jobs }) => jobs.includes(job))?.name ?? job;
  const wildcards = query.metrics.some((metric) => metric.includes('*'));
  const filters: Filter[] = [
    { label: 'perf_job', operator: '=', values: query.jobs.map(aliasOf) },
    wildcards
      ? { label: 'metric', operator: '=~', values: query.metrics.map(wildcardPattern) }
      : { label: 'metric', operator: '=', values: query.metrics },
    { label: 'stat', operator: '=', values: [...query.stats, ...query.stats.map(statName)] },
    ...labelFilters(query)
      .filter(isSet)
      .map((filter) => ({ ...filter, label: exportedName(filter.label) })),
  ];
  const matchers = filters.filter(isSet).map(matcher).join(', ');
  if (query.kind === 'slo') {
    return sloRule(matchers);
  }
  const rule = regressionRule(matchers);
  const { minSize } = query.detection;
  return minSize ? { ...rule, expr: `${rule.expr} >= ${minSize}` } : rule;
}

const wildcardPattern = (name: string) => name.split('*').map(literalPattern).join('.*');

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
function ruleText({ name, expr, severity, annotations }: AlertRule): string {
  const quoted = (text: string) => `'${text.replaceAll("'", "''")}'`;
  const notes = Object.entries(annotations).map(([key, text]) => `    ${key}: ${quoted(text)}\n`);
  return `- alert: ${name}\n  expr: ${quoted(expr)}\n  labels:\n    severity: ${severity}\n  annotations:\n${notes.join('')}`;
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

function differences({ metrics, across, groupBy, runs, detection }: Query): string[] {
  const notes: Array<[applies: boolean, note: string]> = [
    [
      across !== 'max' || groupBy.length > 0,
      'Alerts judge each series alone, at the maximum of its members, whatever this query folds or groups.',
    ],
    [runs.filters.some(isSet), 'Alerts judge every run, whatever this query filters runs by.'],
    [
      runs.exclude.length > 0,
      'To leave these runs out of the alert too, add them to excludedRuns in the config of serve.',
    ],
    [detection.sensitivity !== undefined, 'The sensitivity of an alert is set in the config of serve.'],
    [
      metrics.some((metric) => metric.includes('/')),
      "Alerts know a metric by its own name. Unless serve reads a perf-dash, pick that in place of perf-dash's.",
    ],
  ];
  return notes.flatMap(([applies, note]) => (applies ? note : []));
}
