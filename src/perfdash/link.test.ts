import { formatFilter } from '../model/filter';
import { createNamer } from '../names/namer';
import { queryFromPerfDashLink } from './link';

const namer = createNamer([]);

function queryOf(chart: string, labels: string) {
  const [category, name] = chart.split('/');
  const link = ` https://perf-dash.example/#/?jobname=aws-5000Nodes&metriccategoryname=${category}&metricname=${name}&${labels}\n`;
  const query = queryFromPerfDashLink(link, namer);
  return { ...query, filters: query?.filters?.map(formatFilter) };
}

test("a link to one node's pod gives the trend of that component", () => {
  expect(queryOf('E2E/LoadResources', 'PodName=kube-proxy-i-094de2c600c60d0bb%2Fkube-proxy&Resource=memory')).toEqual({
    kind: 'trend',
    jobs: ['aws-5000Nodes'],
    metrics: ['E2E/LoadResources'],
    filters: ['Resource=memory', 'component=kube-proxy', 'container=kube-proxy'],
    nodeGroups: [],
  });
});

test('a name that tells its node group selects it', () => {
  const { nodeGroups } = queryOf('E2E/LoadResources', 'PodName=kube-proxy-nodes-us-east1-b-x7k2%2Fkube-proxy');
  expect(nodeGroups).toEqual(['nodes-us-east1-b']);
});

test.each([
  ['APIServer/LoadResponsiveness', 'Verb=LIST&Subresource=', ['Verb=LIST', 'Subresource=']],
  ['Scheduler/BenchmarkPerfScheduling', 'result=not%20applicable', ['result=']],
  ['Etcd/LoadPeerRoundTripTime', 'To=51f1011c56c7d262', []],
  ['SystemPodMetrics/Load_SystemPodMetrics', 'RestartCount=RestartCount', []],
  ['APIServer/LoadRequestCountByClient', 'client=app%2Babc%20(linux)&amp;code=200', ['client=app (linux)', 'code=200']],
  ['Scheduler/SchedulingThroughput', 'TestName=density', ['TestName=density|']],
])('%s with %s filters by %j', (chart, labels, filters) => {
  expect(queryOf(chart, labels).filters).toEqual(filters);
});

test("the load test's scheduler chart is named as such", () => {
  expect(queryOf('Scheduler/SchedulingThroughput', 'TestName=load')).toMatchObject({
    metrics: ['Scheduler/LoadSchedulingThroughput'],
    filters: [],
  });
});

test.each(['', 'E2E/LoadResources', 'https://example.com/?q=1'])('"%s" is no link', (text) => {
  expect(queryFromPerfDashLink(text, namer)).toBeUndefined();
});
