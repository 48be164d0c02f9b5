/** Containers that died: restarts, which SystemPodMetrics lists by pod and ContainerRestarts flat, and OOM kills. */
import { POD_NAME } from '../../model/labels';
import type { Quantity } from '../../model/table';
import { field, isList, keyIn, listOf, textOf } from '../fields';
import type { Format, ReportProblem } from '../format';
import { reportedNumber, summed, tablesOf, type Item } from '../items';

export const RESTART_COUNT: Quantity = { stat: 'RestartCount', unit: 'count', better: 'lower' };

export const systemPodMetrics: Format = ({ json }, report) => {
  const pods = field(json, 'pods');
  if (!isList(pods) || (pods?.length && !pods.some((pod) => keyIn(pod, 'containers')))) {
    return undefined;
  }
  const counts = listOf(pods).flatMap((pod) =>
    listOf(field(pod, 'containers')).map((entry) => countOf(field(pod, 'name'), field(entry, 'name'), entry, report))
  );
  return { metric: 'SystemPodMetrics', tables: tablesOf(summed(counts, RESTART_COUNT)) };
};

export const containerRestarts: Format = ({ json }, report) => {
  const entries = listOf(json);
  if (!entries.some((entry) => keyIn(entry, 'Container') && keyIn(entry, 'RestartCount'))) {
    return undefined;
  }
  const counts = entries.map((entry) => countOf(field(entry, 'Pod'), field(entry, 'Container'), entry, report));
  return { metric: 'ContainerRestarts', tables: tablesOf(summed(counts, RESTART_COUNT)) };
};

function countOf(pod: unknown, container: unknown, entry: unknown, report: ReportProblem) {
  return {
    labels: { [POD_NAME]: `${textOf(pod)}/${textOf(container)}` },
    value: reportedNumber(field(entry, 'restartCount'), 'restartCount', report),
  };
}

/** Kills that failed the test, that it ignored, and that came before it. */
const OOM_KINDS = ['failures', 'ignored', 'past'];

export const clusterOoms: Format = ({ json }) => {
  const kinds = OOM_KINDS.filter((kind) => isList(field(json, kind)));
  if (kinds.length < 2) {
    return undefined;
  }
  const items = kinds.map((kind): Item => ({
    labels: { Kind: kind },
    measures: [{ stat: 'Count', unit: 'count', better: 'lower', value: listOf(field(json, kind)).length }],
  }));
  return { metric: 'ClusterOOMsTracker', tables: tablesOf(items) };
};
