/** Green and exit 0 mean "judged, and fine". These are the ways in which they could mean less. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { plateaus, ramp, withNoise } from '../../dev/bench/noise';
import { build, builds, idOf, latency, perfData, startOf, wobble } from '../../dev/support/builds';
import { perftrends, perftrendsJson } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { levels, regressed, story } from '../alerting/stories';

const statusOf = async (...args: string[]) => (await perftrends(args)).status;
const gates = (source: string, ...more: string[]) =>
  Promise.all([
    statusOf('changes', source, '--fail-on', 'regression', ...more),
    statusOf('incidents', source, '--fail-on', 'open', ...more),
  ]);
const fileWith = (name: string, text: string) => join(tempDir({ [name]: text }), name);
const startup = (p99: number) => ({
  PodStartupLatency_PodStartupLatency_load: perfData([{ Metric: 'pod_startup' }, { Perc99: p99 }]),
});

test('a job whose newest runs left nothing leaves every gate undecided', async () => {
  const source = tempDir(builds(45, (day) => ({ artifacts: day < 40 ? startup(1000 * wobble(day)) : {} })));
  expect(await gates(source)).toEqual([3, 3]);
  expect(await perftrends(['slo', source, '--job', 'load', '--fail-on', 'breach'])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('its last 5 runs left no results'),
  });
});

test('so does a run that is dated in the future, since it hides the newest', async () => {
  const runs = builds(20, (day) => ({ artifacts: startup(day < 19 ? 1000 * wobble(day) : 9000) }));
  const source = tempDir({ ...runs, ...build(20_000, { artifacts: startup(1000) }) });
  expect(await gates(source)).toEqual([3, 3]);
  expect(await statusOf('slo', source, '--job', 'load', '--fail-on', 'breach')).toBe(3);
});

test('so do runs that keep failing before they measure a series', async () => {
  const artifactsOf = (day: number) => ({
    ...latency(100 * wobble(day)),
    ...(day < 40 && startup(1000 * wobble(day))),
  });
  const source = tempDir(
    builds(45, (day) => ({ artifacts: artifactsOf(day), result: day < 40 ? 'SUCCESS' : 'FAILURE' }))
  );
  expect(await gates(source)).toEqual([3, 3]);
});

describe('an old regression', () => {
  const source = tempDir(story(levels([40, 100], [420, 200])));

  test('fails the gates whatever their window, unless it recovered', async () => {
    expect(await gates(source)).toEqual([1, 1]);
    expect(await gates(source, '--runs', '5', '--from', '2026-04-01')).toEqual([1, 1]);
    expect(await gates(tempDir(story(levels([40, 100], [20, 200], [120, 100]))))).toEqual([0, 0]);
  });

  test('is accepted with all else before a date by one command, which accepts nothing later', async () => {
    const triage = join(tempDir(), 'triage.yml');
    const { stdout } = await perftrends([
      'triage',
      source,
      '--before',
      '2099-01-01',
      '--as',
      'accepted',
      '--triage',
      triage,
    ]);
    expect(stdout).toContain('is accepted: 1 open incident.');
    expect(await gates(source, '--triage', triage)).toEqual([0, 0]);
    const later = tempDir(story(levels([40, 100], [420, 200], [4, 300])));
    const { incidents } = await perftrendsJson('incidents', later, '--triage', triage, '--runs', '1000');
    expect(incidents.map(({ status, changes }) => [status, changes[0].firstRun])).toEqual([
      ['open', idOf(460)],
      ['accepted', idOf(40)],
    ]);
  });

  test('is not hidden from the gate, or from the title of a report, by a filter on status', async () => {
    expect(await statusOf('incidents', source, '--status', 'known', '--fail-on', 'open')).toBe(1);
    const out = join(tempDir(), 'report.md');
    await perftrends(['report', source, '--status', 'known', '--out', out]);
    expect(readFileSync(out, 'utf8')).toContain('1 open incident');
    const [{ id }] = (await perftrendsJson('incidents', source)).incidents;
    expect(await statusOf('report', source, '--status', 'known', '--incident', id, '--out', out)).toBe(0);
  });
});

test('a time of 0 is no improvement and meets no SLO: the series has vanished', async () => {
  const rows = (day: number) =>
    perfData(
      [{ Name: 'login' }, { Average: day < 40 ? 200 * wobble(day) : 0 }],
      [{ Name: 'search' }, { Average: 90 * wobble(day) }]
    );
  const source = tempDir(builds(50, (day) => ({ artifacts: { Shop_load: rows(day) } })));
  const config = fileWith('c.yml', 'slos: [{ name: quick, limit: 500, unit: ms }]');
  expect(await perftrendsJson('changes', source)).toMatchObject({ changes: [], unjudged: [{ reason: 'vanished' }] });
  expect(await gates(source)).toEqual([3, 1]);
  expect(await statusOf('slo', source, '--job', 'load', '--config', config, '--fail-on', 'breach')).toBe(3);
});

test('a decision with only an id covers a drift as it was first measured, and not all that it becomes', async () => {
  const values = withNoise([...plateaus([1000, 30]), ...ramp(1000, 2800, 60)], 20, 1);
  const early = tempDir(story(values.slice(0, 45)));
  const [{ id }] = (await perftrendsJson('incidents', early)).incidents;
  const triage = fileWith('triage.yml', `decisions: [{ id: ${id}, status: Known }]`);
  expect(await gates(early, '--triage', triage)).toEqual([0, 0]);
  expect(await gates(tempDir(story(values)), '--triage', triage)).toEqual([1, 1]);
});

test('an id with more after it is refused, so that it reaches no command that we suggest', async () => {
  const source = tempDir(story(regressed()));
  const [{ id }] = (await perftrendsJson('incidents', source)).incidents;
  const triage = fileWith('triage.yml', '');
  expect(await statusOf('triage', source, `${id}; echo hello`, '--as', 'known', '--triage', triage)).toBe(1);
  writeFileSync(triage, `decisions: [{ id: '${id}; echo hello', status: known }]`);
  expect((await perftrends(['incidents', source, '--triage', triage])).stderr).toContain("Expected an incident's id");
});

test('the same change in two repositories is two incidents, and a decision on one leaves the other open', async () => {
  const other = Object.entries(story(regressed(), 'b')).map(([path, text]) => [
    path,
    String(text).replace('kubernetes/kubernetes', 'example/other'),
  ]);
  const source = tempDir({ ...story(regressed(), 'a'), ...Object.fromEntries(other) });
  const { incidents } = await perftrendsJson('incidents', source);
  expect(new Set(incidents.map(({ id }) => id)).size).toBe(2);
  const { id } = incidents.find(({ jobs }) => jobs[0] === 'a');
  const [written, typed] = [
    fileWith('triage.yml', ''),
    fileWith('triage.yml', `decisions: [{ id: ${id}, status: known }]`),
  ];
  await perftrends(['triage', source, id, '--as', 'known', '--triage', written]);
  for (const triage of [written, typed]) {
    expect(await gates(source, '--triage', triage, '--job', 'a')).toEqual([0, 0]);
    expect(await gates(source, '--triage', triage, '--job', 'b')).toEqual([1, 1]);
  }
});

test('a label whose values never recur is named as the reason why nothing is judged', async () => {
  const source = tempDir(
    builds(20, (day) => ({ artifacts: { Sort_load: perfData([{ seed: String(startOf(day)) }, { Average: 5 }]) } }))
  );
  const { unjudged } = await perftrendsJson('changes', source);
  expect(unjudged).toMatchObject([{ reason: expect.stringContaining('its label seed never recur') }]);
});
