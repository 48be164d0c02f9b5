import { rankCommits } from './rank';

const commit = (title: string, diff = '') => ({ commit: title, pr: null, title, paths: ['pkg/a.go'], diff });
const series = (metric: string, labels = {}) => ({ job: 'load', metric, labels, stat: 'p99', unit: 'ms' });
const first = (commits, ...members) => rankCommits(commits, members)[0].title;

test("a label's word counts for more than a verb", () => {
  const commits = [commit('List the owners'), commit('Add an informer', '+watch(ResourceClaim)')];
  expect(first(commits, series('APICalls', { Verb: 'LIST', Resource: 'resourceclaims' }))).toBe('Add an informer');
});

test('a measurement with no labels is known by the code behind it', () => {
  const commits = [commit('Fix a typo'), commit('scheduler: sort the queue')];
  expect(first(commits, series('SchedulingThroughput_load'))).toBe('scheduler: sort the queue');
});

test("a format's name matches nothing", () => {
  const [{ why }] = rankCommits([commit('Bump kubevirtci')], [series('KubeVirt', { Name: 'GET-nodes-count' })]);
  expect(why).toBe('In the range, with no matching word.');
});
