import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build, builds, instanceId, latency, perfData, startOf, usage, wobble } from '../../dev/support/builds';
import { perftrends, perftrendsJson } from '../../dev/support/perftrends';
import { tempDir, writeFiles } from '../../dev/support/tempDir';
import { gitHistory } from '../support/gitHistory';
import { CPU, profileOf, profiles } from '../support/profiledBuilds';

async function explained(source: string, ...args: string[]) {
  const { incidents } = await perftrendsJson('incidents', source);
  expect(incidents).toHaveLength(1);
  return { listed: incidents[0], ...(await perftrendsJson('explain', source, incidents[0].id, ...args)) };
}

describe('a slower LIST', () => {
  const clone = gitHistory();
  const code = (filter: number, helper: number) =>
    `package app\n\nfunc filter() {\n\tstep(${filter})\n}\n\nfunc helper() {\n\tstep(${helper})\n}\n`;
  const [good, , , , bad] = Object.entries({
    Begin: { 'app/filter.go': code(0, 0) },
    'Speed up LIST latency (#1)': { 'app/other.go': 'package app\n' },
    'Tidy a helper (#2)': { 'app/filter.go': code(0, 1) },
    'Rename things (#3)': { 'app/filter.go': code(1, 1) },
    'Reword a page (#4)': { 'README.md': 'Words' },
  }).map(([title, files], at) => clone.commit(startOf(at), title, files));
  const results = builds(30, (day) => ({
    commit: day < 20 ? good : bad,
    artifacts: {
      Latency_load: perfData(
        [{ Verb: 'LIST' }, { Perc50: 10 * wobble(day + 1), Perc99: (day < 20 ? 100 : 150) * wobble(day) }],
        [{ Verb: 'GET' }, { Perc99: 20 * wobble(day + 2) }],
        [{ Verb: 'PUT' }, { Perc99: 20 * wobble(day + 3) ** 25 }]
      ),
    },
  }));
  const files = { ...results, ...profiles(30, (day) => (day < 20 ? 1 : 3)) };
  const tree = tempDir(files);
  const withClone = ['--repo', clone.directory];

  test('is traced to the function that grew, and to the commit that changed it', async () => {
    const { summary, steady, functions, candidates } = await explained(tree, ...withClone);
    expect(functions).toMatchObject([
      { profile: CPU, name: 'app.filter', unit: 'cores', before: expect.closeTo(0.1), after: expect.closeTo(0.3, 1) },
    ]);
    expect(candidates.map(({ pr }) => pr)).toEqual([3, 2, 1, 4]);
    // PUT is too noisy to be called flat.
    expect(steady.map(({ labels, stat }) => `${labels.Verb} ${stat}`).sort()).toEqual(['GET p99', 'LIST p50']);
    expect(summary).toContain('The first of 4 candidates is #3, "Rename things". Changes app.filter, which grew.');
  });

  test('is explained alike by an index, with no clone and after the source has dropped its runs', async () => {
    const [source, index] = [tempDir(files), tempDir()];
    await perftrendsJson('index', source, index, ...withClone);
    rmSync(source, { recursive: true });
    const [stored, { summary, functions, steady }] = [await explained(index), await explained(tree, ...withClone)];
    expect(stored).toMatchObject({ summary, functions, steady });
  });

  test('names no function where the whole profile stayed as it was', async () => {
    const { summary, functions } = await explained(tempDir({ ...results, ...profiles(30, () => 1) }));
    expect(functions).toEqual([]);
    expect(summary).toContain(`In ${CPU}, no function grew`);
  });

  test("has the commit, the functions and a flame graph in its report, and in the incident's own", async () => {
    const pages = ['why.html', 'incident.html'].map((name) => join(tempDir(), name));
    const { listed } = await explained(tree, ...withClone, '--out', pages[0]);
    await perftrends(['report', tree, '--incident', listed.id, ...withClone, '--out', pages[1]]);
    for (const page of pages) {
      expect(readFileSync(page, 'utf8')).toMatch(
        /#3 Rename.*#1 Speed.*Function that grew.*app\.filter.*aria-label="Flame graph of server_/s
      );
    }
  });
});

test('a failed check names the function that grew', async () => {
  const base = tempDir({
    ...builds(20, (day) => ({ artifacts: latency(100 * wobble(day)) })),
    ...profiles(20, () => 1),
  });
  const pull = tempDir({ ...build(21, { artifacts: latency(200) }), ...profileOf(21, 3) });
  const { status, stdout } = await perftrends(['check', pull, '--against', base, '--format', 'json']);
  expect(status).toBe(1);
  expect(JSON.parse(stdout).functions).toMatchObject([{ profile: CPU, name: 'app.filter' }]);
});

test('with one profile a side, a failed check says that it cannot tell which function grew', async () => {
  const base = tempDir({ ...builds(20, (day) => ({ artifacts: latency(100 * wobble(day)) })), ...profileOf(19, 1) });
  const pull = tempDir({ ...build(21, { artifacts: latency(200) }), ...profileOf(21, 3) });
  const { status, stdout } = await perftrends(['check', pull, '--against', base]);
  expect([status, stdout]).toEqual([1, expect.stringContaining(`Too few runs have ${CPU}`)]);
  expect(stdout).not.toContain('grew');
});

describe('among 100 pods with new names in every run', () => {
  const podOf = (day: number, node: number) => `kube-proxy-${instanceId(day, node)}`;
  const fleet = (days: number, factorOf: (node: number) => number) =>
    builds(days, (day) => {
      const memory = Array.from({ length: 100 }, (_, node) => [
        `${podOf(day, node)}/kube-proxy`,
        1e8 * wobble(day * 100 + node) * (day < 20 ? 1 : factorOf(node)),
      ]);
      return { artifacts: { ResourceUsageSummary_load: usage(Object.fromEntries(memory)) } };
    });
  const few = (node: number) => (node < 3 ? 30 : 1);

  test('a few that grew are counted and named, and the title says so wherever it is read', async () => {
    const tree = tempDir(fleet(20, few));
    const index = tempDir();
    for (const days of [20, 21, 22, 23, 26]) {
      writeFiles(tree, fleet(days, few));
      await perftrendsJson('index', tree, index);
    }
    const { listed, incident, members, summary } = await explained(tree);
    expect(listed.title).toContain('on 3 of 100 members');
    expect([incident.title, (await explained(index)).listed.title]).toEqual([listed.title, listed.title]);
    expect(members[0]).toMatchObject({ moved: 3, of: 100 });
    const grown = [20, 21, 22].flatMap((day) => [0, 1, 2].map((node) => podOf(day, node)));
    expect(members[0].names.filter((name) => grown.includes(name.split('/')[0]))).toHaveLength(3);
    expect(summary).toContain('Only 3 of its 100 members moved: kube-proxy-i-');
  });

  test('all that grew are told as the whole fleet', async () => {
    const { listed, members } = await explained(tempDir(fleet(26, () => 1.5)));
    expect(listed.title).not.toContain('members');
    expect(members[0]).toMatchObject({ moved: 100, of: 100 });
  });
});
