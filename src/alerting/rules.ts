/** The alert rules, defined once. `ruleForms.ts` writes them for Prometheus and for Grafana. */
import { MESSAGE_LINES, MESSAGE_LINKS } from '../answers/message';
import { PROCESS_LABELS } from './exportedLabels';
import type { GaugeName } from './gauges';

export interface AlertRule {
  name: string;
  /** Gives a series, with a value of zero or more, for each alert. */
  expr: string;
  for?: string;
  severity: 'warning' | 'critical';
  /** Go templates over `$labels` and `$value`. */
  annotations: Record<string, string>;
  /** Annotations that query Prometheus, which Grafana's templates cannot. They win over the others. */
  lookups?: Record<string, string>;
  labels?: Record<string, string>;
  /** Fires, too, when Prometheus itself cannot be asked. */
  watchdog?: boolean;
}

/** What a series' links lead to, under `/series/<series_id>/` on `serve`. */
export const LINKS = ['trend', 'first-run', 'commits', 'last-run'] as const;
export type Link = (typeof LINKS)[number];

/** A gauge counts for this long after its last scrape, so that a restart of `serve` resolves nothing. */
const HOLD = '15m';

/**
 * A scrape may add any label, such as `node`, and a restart may change it. So an alert keeps only the labels that `serve`
 * gives its gauge, and these two, which tell servers apart and which routes match on.
 */
const SERVER_LABELS = ['job', 'namespace'];

const keeping = (labels: string[], expr: string) => `max by (${[...SERVER_LABELS, ...labels].join(', ')}) (${expr})`;
const lastOf = (selector: string) => `last_over_time(${selector}[${HOLD}])`;
const held = (selector: GaugeName | `${GaugeName}{${string}}`, ...labels: string[]) =>
  keeping(labels, lastOf(selector));

/**
 * A series brings labels of its own, which users route by and which no rule can list. Its alert therefore keeps what a
 * scrape adds too, and the present sample displaces a held one, so that a series never has two alerts.
 */
function heldSeries(gauge: GaugeName, matchers = ''): string {
  const selector = gauge + (matchers && `{${matchers}}`);
  const ofAnyProcess = (expr: string) => `max without (${PROCESS_LABELS.join(', ')}) (${expr})`;
  return `${ofAnyProcess(selector)} or on (${SERVER_LABELS.join(', ')}, series_id) ${ofAnyProcess(lastOf(selector))}`;
}

const link = (to: Link) => `{{ $labels.serve_url }}/series/{{ $labels.series_id }}/${to}`;

export function regressionRule(matchers?: string): AlertRule {
  return {
    name: 'PerfTrendsRegression',
    expr: heldSeries('perftrends_regression_ratio', matchers),
    severity: 'warning',
    annotations: {
      summary:
        '{{ $labels.perf_job }}: {{ $labels.series }} got worse' +
        '{{ if lt $value 1e15 }} by {{ $value | humanizePercentage }}{{ else }}, from zero{{ end }}.',
      trend_url: link('trend'),
      run_url: link('first-run'),
      commits_url: link('commits'),
    },
  };
}

export function sloRule(matchers?: string): AlertRule {
  return {
    name: 'PerfTrendsSloBreach',
    expr: heldSeries('perftrends_slo_breach_ratio', matchers),
    severity: 'critical',
    annotations: {
      summary:
        '{{ $labels.perf_job }}: {{ $labels.series }} is {{ $value | humanizePercentage }} past the SLO {{ $labels.slo }}.',
      trend_url: link('trend'),
      run_url: link('last-run'),
    },
  };
}

/** Present just when there are verdicts. */
const EVALUATED: GaugeName = 'perftrends_watched_series';

/** The current info is preferred. The held one covers an alert's last minutes, whose annotations go out as it resolves. */
const INFO = 'perftrends_incident_info{incident=%[1]q, job=%[2]q}';
const INCIDENT_INFO = `${INFO} or (${lastOf(INFO)} unless on () ${INFO})`;
const INFO_LABELS = ['suspects', ...Object.keys({ ...MESSAGE_LINES, ...MESSAGE_LINKS })];

/** `text` has the incident's info as the dot. */
const lookUp = (text: string) =>
  `{{ with printf "${INCIDENT_INFO}" $labels.incident $labels.job | query }}{{ with first . }}${text}{{ end }}{{ end }}`;

export const RULES: AlertRule[] = [
  {
    name: 'PerfTrendsIncident',
    expr: `${held('perftrends_incident', 'incident', 'serve_url')} > 0`,
    severity: 'warning',
    annotations: {
      summary: 'Incident {{ $labels.incident }}',
      report_url: '{{ $labels.serve_url }}/report/{{ $labels.incident }}',
      triage: 'perftrends triage SOURCE {{ $labels.incident }} --as known --triage triage.yml',
    },
    lookups: {
      ...Object.fromEntries(INFO_LABELS.map((label) => [label, lookUp(`{{ label "${label}" . }}`)])),
      summary: lookUp('{{ label "title" . }}'),
      // Receivers that lack the shipped templates usually show this one.
      description: lookUp(
        Object.entries(MESSAGE_LINES)
          .map(([label, name]) => `{{ with label "${label}" . }}${name}: {{ . }}\n{{ end }}`)
          .join('') + '{{ label "explanation_url" . }}'
      ),
    },
  },
  // Each is part of an incident, so the shipped Alertmanager config sends none of them.
  { ...regressionRule(), labels: { part_of: 'incident' } },
  sloRule(),
  {
    name: 'PerfTrendsJobSilent',
    expr: `${held('perftrends_last_results_age_seconds', 'perf_job')} > ${held('perftrends_allowed_silence_seconds', 'perf_job')}`,
    severity: 'warning',
    annotations: { summary: '{{ $labels.perf_job }} has left no results for {{ $value | humanizeDuration }}.' },
  },
  {
    name: 'PerfTrendsJobFailing',
    expr: `${held('perftrends_job_health{state="failing"}', 'perf_job')} > 0`,
    severity: 'warning',
    annotations: { summary: 'Runs of {{ $labels.perf_job }} keep failing, or leave no results.' },
  },
  {
    name: 'PerfTrendsSeriesBroken',
    expr: `${held('perftrends_broken_series', 'perf_job')} > 0`,
    // Its incident tells of it first. This is the reminder, which does not age out.
    for: '7d',
    severity: 'warning',
    annotations: { summary: '{{ $value }} series of {{ $labels.perf_job }} still report only 0.' },
  },
  {
    name: 'PerfTrendsSourceUnreadable',
    expr: `${held('perftrends_source_up')} == 0`,
    for: '30m',
    severity: 'warning',
    annotations: { summary: 'perftrends serve cannot index its source, so new runs go unjudged. Its log says why.' },
  },
  {
    name: 'PerfTrendsEvaluationFailing',
    expr:
      `${held('perftrends_evaluation_success')} == 0 or ` +
      `${held('perftrends_evaluation_age_seconds')} > 3 * ${held('perftrends_refresh_interval_seconds')} + 3600`,
    for: '10m',
    severity: 'warning',
    annotations: { summary: 'perftrends serve has no current verdict on some jobs. Its log says why.' },
  },
  {
    name: 'PerfTrendsDown',
    // The first part tells which of several is down; the second needs no history.
    expr:
      `(${keeping([], `last_over_time(${EVALUATED}[1d])`)} unless ${keeping([], EVALUATED)}) ` +
      `or on () absent(${EVALUATED})`,
    for: '10m',
    severity: 'critical',
    annotations: { summary: 'Prometheus gets no verdicts from perftrends serve, so regressions go unnoticed.' },
    watchdog: true,
  },
  {
    name: 'PerfTrendsIdleWatch',
    expr: `${held('perftrends_idle_watches')} > 0`,
    for: '30m',
    severity: 'warning',
    annotations: { summary: 'A watch of perftrends serve selects no series. Its log says which.' },
  },
  {
    name: 'PerfTrendsSeriesLimit',
    expr: `${held('perftrends_dropped_series{kind="verdict"}', 'kind')} > 0`,
    severity: 'warning',
    annotations: {
      summary: 'alerts.maxSeries keeps {{ $value }} verdict series out. Raise it, or narrow the watches.',
    },
  },
];
