/** Verdicts as the samples of `/metrics`. */
import { sum } from 'd3-array';
import { healthOf, type JobHealth } from '../answers/health';
import { suspectsOf } from '../answers/incidents';
import { incidentMessage, type Addresses } from '../answers/message';
import { JOB_STATES, newestRunOf } from '../incidents/health/state';
import type { Incident } from '../incidents/incident';
import type { Change } from '../model/finding';
import type { Labels } from '../model/labels';
import type { SeriesRef } from '../model/series';
import { describeSeries } from '../series/series';
import { exportedLabels } from './exportedLabels';
import type { GaugeName } from './gauges';
import type { Breach, JobVerdicts, SeriesVerdict, Verdicts } from './verdicts';

export interface Sample {
  gauge: GaugeName;
  labels?: Labels;
  value: number;
  /** The value is a time, and each scrape gets the seconds since then. */
  isAge?: boolean;
}

/**
 * At most `maxSeries` samples: first those that rules need, the largest regressions leading, and then plain values.
 * `dropped` counts those that did not fit.
 */
export function toSamples(
  { jobs, regressions: firing, incidents, broken }: Verdicts,
  maxSeries: number,
  serveUrl: string,
  addresses: Addresses = {}
): { samples: Sample[]; dropped: { verdict: number; value: number } } {
  const alertLabels = (ref: SeriesRef) => ({
    ...exportedLabels(ref),
    series: describeSeries(ref),
    serve_url: serveUrl,
  });
  const series = jobs.flatMap((job) => job.series);
  const regressions = firing.toSorted((a, b) => sizeOf(b) - sizeOf(a) || 0);
  const breaches = jobs.flatMap((job) => job.breaches);
  const breachLabels = (breach: Breach) => ({ ...alertLabels(breach), slo: breach.slo.name });

  const verdicts: Sample[] = [
    ...incidents.flatMap((incident) => incidentSamples(incident, serveUrl, addresses)),
    ...regressions.map((change) => sample('perftrends_regression_ratio', alertLabels(change), sizeOf(change))),
    ...breaches
      .filter(({ lasting }) => lasting)
      .map((breach) => sample('perftrends_slo_breach_ratio', breachLabels(breach), -breach.headroom)),
    ...healthNow(jobs).flatMap((health) => jobSamples(health, broken.get(health.job) ?? 0)),
  ];
  const details: Sample[] = [
    ...regressions
      .filter(({ shape }) => shape === 'drift')
      .map((change) => sample('perftrends_drift_ratio', alertLabels(change), sizeOf(change))),
    ...breaches.map((breach) => sample('perftrends_slo_breach_runs', breachLabels(breach), breach.streak)),
  ];
  const firingFirst = series.toSorted((a, b) => Number(!a.regression) - Number(!b.regression));
  const values = firingFirst.slice(0, maxSeries).flatMap(valueSamples);
  const samples = [...verdicts, ...details, ...values].slice(0, maxSeries);

  const verdict = Math.max(0, verdicts.length - maxSeries);
  const all = verdicts.length + details.length + sum(series, ({ baseline }) => (baseline === undefined ? 1 : 2));
  return { samples, dropped: { verdict, value: all - samples.length - verdict } };
}

const sample = (gauge: GaugeName, labels: Labels, value: number): Sample => ({ gauge, labels, value });

/** A rise from zero has no finite size. */
const sizeOf = ({ delta }: Change) => Math.abs(delta ?? Infinity);

/** What later runs can change is kept off the alert's own labels, so that it stays one alert. A zero ends it at once. */
function incidentSamples(incident: Incident, serveUrl: string, addresses: Addresses): Sample[] {
  const { id, firing, decision } = incident;
  const state = sample('perftrends_incident', { incident: id, serve_url: serveUrl }, Number(firing));
  const message = incidentMessage(incident, { ...addresses, publicUrl: serveUrl });
  const info = { incident: id, ...message, suspects: suspectsOf(incident).join('; ') };
  return firing ? [state, sample('perftrends_incident_info', info, 1)] : decision ? [state] : [];
}

export function healthNow(jobs: Array<Pick<JobVerdicts, 'findings'>>): JobHealth[] {
  const all = jobs.flatMap(({ findings }) => findings ?? []);
  return healthOf(all, { now: Date.now(), sourceRanAt: newestRunOf(all) });
}

function jobSamples(
  { job, state, newestRun, lastResultsAt, allowedSilenceSeconds }: JobHealth,
  broken: number
): Sample[] {
  const labels = { perf_job: job };
  const { result, start, end = start } = newestRun;
  const age = (gauge: GaugeName, time: number): Sample => ({ gauge, labels, value: time, isAge: true });
  return [
    // Each state has a series, so that the rules, which hold a gauge's last value, see one end at once.
    ...JOB_STATES.map((each) => sample('perftrends_job_health', { ...labels, state: each }, Number(each === state))),
    sample('perftrends_broken_series', labels, broken),
    age('perftrends_last_results_age_seconds', lastResultsAt),
    sample('perftrends_allowed_silence_seconds', labels, state === 'retired' ? Infinity : allowedSilenceSeconds),
    ...(result === 'running'
      ? []
      : [age('perftrends_last_run_age_seconds', end), sample('perftrends_last_run_result', { ...labels, result }, 1)]),
  ];
}

function valueSamples(verdict: SeriesVerdict): Sample[] {
  const labels = exportedLabels(verdict);
  const latest = sample('perftrends_latest_value', labels, verdict.latest.value);
  return verdict.baseline === undefined
    ? [latest]
    : [latest, sample('perftrends_baseline_value', labels, verdict.baseline)];
}
