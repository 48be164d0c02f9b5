import { stableRequestLabels } from '../formats/clusterLoader/apiServerMetrics';
import { labelsOf, tablesOf } from '../formats/items';
import type { Filter } from '../model/filter';
import { labelValue, NODE_GROUP, POD_NAME, type Labels } from '../model/labels';
import type { Query } from '../model/query';
import type { Namer } from '../names/namer';

const CHART_KEYS = ['jobname', 'metriccategoryname', 'metricname'];

/** In perf-dash's links, but not among our labels. */
const DROPPED_LABELS = ['RestartCount', 'TestName', 'To', POD_NAME];

/** The query that draws what a perf-dash link shows; undefined when the text is no such link. */
export function queryFromPerfDashLink(text: string, namer: Namer): Partial<Query> | undefined {
  const link = text.trim().replace(/^<(.*)>$/s, '$1');
  const parameters = new URLSearchParams(link.slice(link.lastIndexOf('?') + 1).replaceAll('&amp;', '&'));
  const [job, category, name] = CHART_KEYS.map((key) => parameters.get(key));
  if (!job) {
    return undefined;
  }
  const selected = Object.fromEntries([...parameters].filter(([key]) => !CHART_KEYS.includes(key)));
  const test = labelValue(selected, 'TestName');
  const chart = test === 'load' && name?.startsWith('Scheduling') ? `Load${name}` : name;
  const { [NODE_GROUP]: nodeGroup, ...labels } = canonicalLabels(selected, namer);
  // An empty choice in perf-dash, such as no subresource, selects the series without that label.
  const absent = Object.keys(selected).filter((key) => !Object.hasOwn(labels, key) && !DROPPED_LABELS.includes(key));
  return {
    kind: 'trend',
    jobs: [job],
    metrics: category && chart ? [`${category}/${chart}`] : [],
    filters: [
      ...Object.entries(labels).map(([label, value]) => equals(label, value)),
      ...absent.filter((label) => label !== NODE_GROUP).map((label) => equals(label, '')),
      // Only a running perf-dash has this label: in files, the test is part of the metric.
      ...(test && chart === name ? [equals('TestName', test, '')] : []),
    ],
    // `nodes` stands for a name that tells no group, and one name alone cannot tell whether it is the control plane.
    nodeGroups: nodeGroup && nodeGroup !== 'nodes' ? [nodeGroup] : [],
  };
}

function canonicalLabels(selected: Labels, namer: Namer): Labels {
  const { RestartCount, TestName, ...labels } = stableRequestLabels(labelsOf(selected));
  const [table] = tablesOf([{ labels, measures: [{ stat: '', unit: '', value: 0 }] }]);
  return namer.group(table)[0].labels;
}

function equals(label: string, ...values: string[]): Filter {
  return { label, operator: '=', values };
}
