import type { AlertRule } from './rules';

export function prometheusRule({ name, expr, for: pending, severity, labels, annotations, lookups }: AlertRule) {
  return {
    alert: name,
    expr,
    for: pending,
    labels: { severity, ...labels },
    annotations: { ...annotations, ...lookups },
  };
}

/** The data source that Grafana-managed rules ask, unless another is named. */
export const PROMETHEUS_UID = 'prometheus';
const EXPRESSIONS = '__expr__';

/** What a provisioned Grafana-managed rule and Grafana's new-rule form share. */
export function grafanaRule({ expr, severity, labels, annotations, watchdog }: AlertRule, prometheusUid: string) {
  const query = {
    refId: 'A',
    datasourceUid: prometheusUid,
    relativeTimeRange: { from: 600, to: 0 },
    model: { refId: 'A', datasource: { type: 'prometheus', uid: prometheusUid }, expr, instant: true, range: false },
  };
  // In Prometheus every series of the answer is an alert, a zero included.
  const everySeries = {
    refId: 'B',
    datasourceUid: EXPRESSIONS,
    relativeTimeRange: { from: 0, to: 0 },
    model: {
      refId: 'B',
      datasource: { type: EXPRESSIONS, uid: EXPRESSIONS },
      type: 'threshold',
      expression: 'A',
      conditions: [{ evaluator: { type: 'gt', params: [-1] } }],
    },
  };
  return {
    condition: 'B',
    data: [query, everySeries],
    noDataState: 'OK',
    execErrState: watchdog ? 'Alerting' : 'KeepLast',
    labels: { severity, ...labels },
    annotations: Object.fromEntries(
      Object.entries(annotations).map(([key, text]) => [key, text.replaceAll('$value', () => '$values.A.Value')])
    ),
  };
}
