/** APIAvailability: how much of the time the API answered, for the cluster and for each control-plane host. */
import { max, min, sum } from 'd3-array';
import { field, keyIn, listOf, textOf } from './fields';
import type { JsonFormat, Report } from './format';
import { reportedNumber, tablesOf, type Item } from './items';

const SECONDS: Record<string, number> = { h: 3600, m: 60, s: 1, ms: 1e-3, us: 1e-6, µs: 1e-6, ns: 1e-9 };
const DURATION_PART = /(\d{1,20}(?:\.\d{1,20})?)(ms|us|µs|ns|h|m|s)/g;

export const apiAvailability: JsonFormat = (json, report) => {
  const cluster = field(json, 'clusterMetrics');
  if (!keyIn(cluster, 'availabilityPercentage')) {
    return undefined;
  }
  // Hosts are known only by address, which changes with each cluster.
  const hosts = listOf(field(json, 'hostMetrics'));
  const items = [worstOf([cluster], 'cluster', report)];
  if (hosts.length > 0) {
    items.push(worstOf(hosts, 'worst-host', report));
  }
  return { metric: 'APIAvailability', tables: tablesOf(items) };
};

function worstOf(summaries: unknown[], scope: string, report: Report): Item {
  const [share, outage] = ['availabilityPercentage', 'longestUnavailablePeriod'];
  const lowest = min(summaries, (summary) => reportedNumber(field(summary, share), share, report));
  const longest = max(summaries, (summary) => secondsOf(textOf(field(summary, outage))));
  return {
    labels: { Scope: scope },
    measures: [
      { stat: share, unit: '%', better: 'higher', value: lowest ?? NaN },
      { stat: outage, unit: 's', better: 'lower', value: longest ?? NaN },
    ],
  };
}

/** Reads a Go duration, such as `1m2.5s`. */
function secondsOf(duration: string): number {
  if (duration === '' || duration.replace(DURATION_PART, '') !== '') {
    return NaN;
  }
  return sum(duration.matchAll(DURATION_PART), ([, amount, unit]) => Number(amount) * SECONDS[unit]);
}
