/** APIAvailability: how much of the time the API answered, for the cluster and for each control-plane host. */
import { max, min } from 'd3-array';
import { parseDuration } from '../../model/units';
import { field, keyIn, listOf, textOf } from '../fields';
import type { Format, ReportProblem } from '../format';
import { reportedNumber, tablesOf, type Item } from '../items';

export const apiAvailability: Format = ({ json }, report) => {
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

function worstOf(summaries: unknown[], scope: string, report: ReportProblem): Item {
  const [share, outage] = ['availabilityPercentage', 'longestUnavailablePeriod'];
  const lowest = min(summaries, (summary) => reportedNumber(field(summary, share), share, report));
  const longest = max(summaries, (summary) => parseDuration(textOf(field(summary, outage))));
  return {
    labels: { Scope: scope },
    measures: [
      { stat: share, unit: '%', better: 'higher', value: lowest ?? NaN },
      { stat: outage, unit: 's', better: 'lower', value: longest ?? NaN },
    ],
  };
}
