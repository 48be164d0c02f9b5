import { act, render, screen, waitFor, within } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import React, { useState, type ComponentType } from 'react';
import { framesOf, KUBE_PROXY, LATENCY, legendsOf, startDemo, USAGE, type Demo } from '../../../test/jest/demoSource';
import { choose, fillIn, press } from '../../../test/jest/editing';
import { provideVariables } from '../../../test/jest/grafanaServices';
import type { DataSource } from '../dataSource';
import type { SavedQuery } from '../options';
import { AnnotationEditor, QueryEditor, VariableEditor, type Consultable, type HostProps } from './editors';

const PATIENT = { timeout: 20_000 };

let demo: Demo;
let source: DataSource;

beforeAll(async () => {
  demo = await startDemo();
  source = demo.open();
});
afterAll(() => demo.close());
beforeEach(() => provideVariables());

function edit(initial: unknown, Editor: ComponentType<HostProps> = QueryEditor, datasource: Consultable = source) {
  const saved = jest.fn<void, [SavedQuery]>();
  const ran = jest.fn();
  function Host() {
    const [query, setQuery] = useState(initial as SavedQuery);
    return (
      <Editor
        datasource={datasource}
        query={query}
        onRunQuery={ran}
        onChange={(next) => [saved(next), setQuery(next)]}
      />
    );
  }
  render(<Host />);
  return { ran, query: () => saved.mock.lastCall?.[0] ?? {} };
}

test('two picks give a readable chart of one stat and one unit', async () => {
  const { query } = edit({ refId: 'A' });
  await choose('Job', 'aws-demo');
  await choose('Metric', USAGE);
  await waitFor(() => expect(query()).toMatchObject({ refId: 'A', schemaVersion: 1, stats: ['p99'] }), PATIENT);
  const frames = await act(() => framesOf(source, query()));
  expect(new Set(frames.map(({ fields }) => fields[1].config.unit))).toEqual(new Set(['bytes']));
  expect(frames.length).toBeLessThanOrEqual(20);
});

test("what was preselected for one metric does not empty the next one's chart", async () => {
  const { query } = edit({ jobs: ['aws-demo'] });
  await choose('Metric', USAGE);
  await waitFor(() => expect(query()).toMatchObject({ filters: [{ label: 'Resource' }] }), PATIENT);
  await choose('Metric', 'SchedulingThroughput_load');
  await choose('Metric', USAGE);
  await waitFor(() => expect(query()).toMatchObject({ filters: [], stats: [expect.any(String)] }), PATIENT);
});

test('what was preselected for one metric does not hide a second one', async () => {
  const { query } = edit({ jobs: ['aws-demo'] });
  await choose('Metric', USAGE);
  await waitFor(() => expect(query()).toMatchObject({ filters: [{ label: 'Resource' }] }), PATIENT);
  await choose('Metric', 'SchedulingThroughput_load');
  expect(query()).toMatchObject({ metrics: [USAGE, 'SchedulingThroughput_load'], filters: [] });
});

test('Enter takes a typed value, and leaves the box ready for the next', async () => {
  const { query } = edit({ ...KUBE_PROXY, filters: [{ label: 'component', operator: '=~', values: [] }] });
  await userEvent.type(screen.getByRole('combobox', { name: 'Patterns' }), 'etcd.*{Enter}kube-proxy {Enter}');
  expect(query()).toMatchObject({ filters: [{ values: ['etcd.*', 'kube-proxy'] }] });
});

test('a filter is built from the data, takes typed values too, and can be removed', async () => {
  const { query } = edit({ ...KUBE_PROXY, filters: [] });
  await press('Add label filter');
  await choose('Label', 'component');
  await choose('Operator', '=~');
  await userEvent.type(screen.getByRole('combobox', { name: 'Patterns' }), 'etcd.*');
  await userEvent.click(screen.getByRole('option', { name: /Use custom value/ }));
  expect(query()).toMatchObject({ filters: [{ label: 'component', operator: '=~', values: ['etcd.*'] }] });
  await press('Remove label filter component');
  expect(query()).toMatchObject({ filters: [] });
});

test('the keyboard alone chooses a job', async () => {
  const { query } = edit({ kind: 'runs' });
  await userEvent.keyboard('{Tab}{Tab}{Tab}{Tab}gce-demo');
  await screen.findByRole('option', { name: 'gce-demo' }, PATIENT);
  await userEvent.keyboard('{ArrowDown}{Enter}');
  expect(query()).toMatchObject({ jobs: ['gce-demo'] });
});

test('text runs the query when its box is left, not while it is typed', async () => {
  const { query, ran } = edit(KUBE_PROXY);
  await userEvent.type(screen.getByRole('textbox', { name: 'Legend' }), 'proxy');
  expect(ran).not.toHaveBeenCalled();
  await userEvent.tab();
  expect([query(), ran.mock.calls.length]).toMatchObject([{ legend: 'proxy' }, 1]);
});

test('the options select and group runs, and keep a bad number in its box', async () => {
  const { query } = edit(KUBE_PROXY);
  await userEvent.click(screen.getByText('All runs in range'));
  await fillIn('Newest runs', '2.5');
  expect(screen.getByRole('alert')).toHaveTextContent('Enter a whole number from 1 up.');
  await fillIn('Newest runs', '30');
  await choose('Group runs by', 'week');
  expect(query()).toMatchObject({ runs: { last: 30 }, runGrouping: { by: 'week' } });
  expect(screen.getByText('Newest 30 runs · median by week')).toBeVisible();
});

test('another kind keeps the selection, and each side of a comparison has its own runs', async () => {
  const { query } = edit(KUBE_PROXY);
  await choose('Show', /^Comparison/);
  await userEvent.type(
    within(screen.getByRole('group', { name: 'Base runs' })).getByRole('textbox', { name: 'To' }),
    'now-7d{Enter}'
  );
  expect(query()).toMatchObject({
    ...KUBE_PROXY,
    kind: 'compare',
    comparison: { base: { to: 'now-7d', skip: 10 }, new: { last: 10, skip: 0 } },
  });
});

test('a perf-dash link becomes the query that draws its graph', async () => {
  const { query } = edit({ refId: 'A', legend: 'old' });
  await press('From perf-dash link');
  await fillIn(/^perf-dash link/, 'https://example.org/');
  await press('Use this link');
  expect(await screen.findByRole('alert')).toHaveTextContent('not a perf-dash link');
  await fillIn(
    /^perf-dash link/,
    'https://perf-dash.k8s.io/#/?jobname=aws-demo&metriccategoryname=E2E&metricname=LoadResources&PodName=kube-proxy-i-094de2c600c60d0bb%2Fkube-proxy&Resource=memory'
  );
  await press('Use this link');
  expect(legendsOf(await act(() => framesOf(source, query())))).toContain('nodes · p99');
});

test('"Alert on this" shows the rule with variables filled in, and links to a new rule in Grafana', async () => {
  provideVariables({ job: 'aws-demo' });
  edit({ ...KUBE_PROXY, jobs: ['$job'] });
  await press('Alert on this');
  expect(await screen.findByLabelText('Alert rule', {}, PATIENT)).toHaveTextContent(
    /perftrends_regression_ratio\{perf_job=~"aws-demo\|ci-demo-aws-scale".*kube-proxy/
  );
  expect(screen.getByRole('link', { name: 'Create in Grafana' }).getAttribute('href')).toMatch(
    /^\/alerting\/new.*aws-demo/
  );
});

test.each([
  [
    { metrics: [LATENCY], stats: ['Count'] },
    /^This rule cannot fire unless serve is told which way is worse for Count/,
  ],
  [{ metrics: [LATENCY], stats: ['p99', 'Count'] }, /^\d+ series cannot fire/],
  [{ metrics: [LATENCY], nodeGroups: ['nodes'] }, /^It selects no series/],
  [{ metrics: [USAGE], kind: 'slo' }, /^It selects no series.*No SLO covers/],
])('"Alert on this" says why a rule for %j would be quiet', async (query, reason) => {
  edit({ jobs: ['aws-demo'], ...query });
  await press('Alert on this');
  expect(await screen.findByText(reason, {}, PATIENT)).toBeVisible();
});

test('choices that cannot be loaded say why', async () => {
  edit({ jobs: ['azure'], kind: 'changes' });
  expect((await screen.findAllByText(/There is no job "azure"/, {}, PATIENT))[0]).toBeVisible();
});

test('a late reply about an earlier job is dropped', async () => {
  const replies = new Map<string, (answer: unknown) => void>();
  const slow = {
    prometheusUid: '',
    consultant:
      () =>
      (_: unknown, { jobs, choices }: SavedQuery) =>
        new Promise((resolve) => replies.set(`${choices?.of} ${jobs}`, resolve)),
  };
  const reply = (question: string, ...choices: string[]) => act(async () => replies.get(question)?.({ choices }));
  edit({ jobs: ['gce'] }, QueryEditor, slow as Consultable);
  await reply('jobs ', 'aws', 'gce');
  await choose('Job', 'aws');
  await reply('metrics gce,aws', 'Fresh');
  await reply('metrics gce', 'Stale');
  await userEvent.click(screen.getByRole('combobox', { name: 'Metric' }));
  expect(screen.getAllByRole('option').map(({ textContent }) => textContent)).toEqual(['Fresh']);
});

test('a mistyped metric is pointed out once', async () => {
  edit({ jobs: ['aws-demo'], metrics: ['ResourceUsageSumary_load'] });
  expect(await screen.findAllByText(/Did you mean "ResourceUsageSummary_load"/, {}, { timeout: 30_000 })).toHaveLength(
    1
  );
});

test('a query from a newer release gets a message, not a crash', () => {
  const logged = jest.spyOn(console, 'error').mockImplementation();
  edit({ schemaVersion: 99 });
  expect(screen.getByRole('alert')).toHaveTextContent('saved by a newer Perf Trends');
  logged.mockRestore();
});

test("a new variable's editor builds a list of a label's values", async () => {
  const { query } = edit('', VariableEditor);
  await choose('List', 'Label values');
  await choose('Job', 'gce-demo');
  await choose('Metric', USAGE);
  await choose('Of label', 'component');
  expect(query()).toMatchObject({
    kind: 'choices',
    jobs: ['gce-demo'],
    choices: { of: 'labelValues', key: 'component' },
  });
});

test('an annotation offers only the kinds that can mark a time', async () => {
  edit({ refId: 'A' }, AnnotationEditor);
  await userEvent.click(screen.getByRole('combobox', { name: 'Show' }));
  expect(screen.getAllByRole('option').map(({ textContent }) => textContent)).toEqual([
    expect.stringMatching(/^Incidents/),
    expect.stringMatching(/^Changes/),
    expect.stringMatching(/^Runs/),
  ]);
});
