/** A panel only filters, sorts and formats what the command line says. */
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { quietSeries } from '../../../dev/bench/noise';
import { build, builds, idOf, latency, perfData, startOf, wobble } from '../../../dev/support/builds';
import { perftrends } from '../../../dev/support/perftrends';
import { tempDir, writeFiles } from '../../../dev/support/tempDir';
import { framesOf, rangeOf, rowsOf, startDemo, type Demo } from '../../../test/jest/demoSource';

const RUNS = 24;
const ALWAYS = { range: rangeOf(0, startOf(100)) };

let demo: Demo;
let jobs = 0;
beforeAll(async () => (demo = await startDemo()));
afterAll(() => demo.close());

const shapes = fc.array(
  fc.record({
    noise: fc.constantFrom('gaussian', 'lognormal', 'spikes', 'quantised'),
    seed: fc.nat(1000),
    stepAt: fc.integer({ min: 12, max: RUNS }),
    factor: fc.constantFrom(0.5, 1, 1.02, 1.3, 3),
  }),
  { minLength: 1, maxLength: 5 }
);

function writeJob(all): string {
  const job = `job${jobs++}`;
  const series = all.map(({ noise, seed, stepAt, factor }) =>
    quietSeries(noise, RUNS, seed).map((value, run) => value * (run < stepAt ? 1 : factor))
  );
  const itemsOf = (day: number) => series.map((values, index) => [{ Name: `n${index}` }, { Perc99: values[day] }]);
  writeFiles(
    join(demo.root, 'logs'),
    builds(RUNS, (day) => ({ job, artifacts: { Latency_load: perfData(...itemsOf(day)) } }))
  );
  return job;
}

const command = async (...args: string[]) => JSON.parse((await perftrends([...args, '--format', 'json'])).stdout);
const panel = async (query: object, options = {}) => rowsOf((await framesOf(demo.open(options), query, ALWAYS))[0]);

async function expectPanelsToShow({ rows }, query: object) {
  const expected = rows.map((row) => [row.verdict.replaceAll('-', ' '), row.delta, row.base.center, row.new.center]);
  for (const layout of ['brief', 'full']) {
    const shown = (await panel({ ...query, layout }))
      .map((row) => [(row.Verdict ?? row.Finding).replace(/ \(need.*/, ''), row.Delta, row.Base, row.New])
      .filter(([verdict]) => !verdict.startsWith('geomean'));
    expect(shown.sort()).toEqual(expected.sort());
  }
}

test("Compare and Check show the command line's verdicts and numbers", () =>
  fc.assert(
    fc.asyncProperty(shapes, fc.integer({ min: 2, max: 10 }), async (all, last) => {
      const [job, logs] = [writeJob(all), join(demo.root, 'logs')];
      const sides = ['--runs', `${last}`, '--base-to', new Date(startOf(RUNS - last - 1)).toISOString()];
      const comparison = { base: { last, skip: last }, new: { last } };
      await expectPanelsToShow(await command('compare', logs, '--job', job, ...sides), {
        kind: 'compare',
        jobs: [job],
        comparison,
      });

      const check = await command('check', join(logs, job, idOf(RUNS - 1)), '--against', logs, '--job', job);
      await expectPanelsToShow(check, { kind: 'check', jobs: [job] });
      const [{ Verdict }] = await panel({ kind: 'check', jobs: [job], layout: 'summary' });
      expect(`${Verdict}.`).toBe(check.summary);
    }),
    { numRuns: 8 }
  ));

test('an incident has one title, one size and one set of members in every view, whatever the time range', async () => {
  let told = 0;
  await fc.assert(
    fc.asyncProperty(shapes, async (all) => {
      const [job, logs, out] = [writeJob(all), join(demo.root, 'logs'), join(tempDir(), 'report.md')];
      const { incidents } = await command('incidents', logs, '--job', job);
      const { changes } = await command('changes', logs, '--job', job);
      await command('report', logs, '--job', job, '--out', out);
      const report = readFileSync(out, 'utf8').replace(/[\\\u200b]/g, '');
      const sizes = (rows) => rows.map((row) => [row.before ?? row.Before, row.after ?? row.After]).sort();

      const listed = await panel({ kind: 'incidents', jobs: [job], layout: 'brief' });
      expect(listed.flatMap((row) => row.Incident ?? [])).toEqual(incidents.map(({ title }) => title));
      expect(sizes(await panel({ kind: 'changes', jobs: [job] }))).toEqual(sizes(changes));
      for (const { id, title, changes: members } of incidents) {
        const partOf = async (part: string) => {
          const query = { kind: 'incidents', jobs: [job], incidents: { id, part } };
          return rowsOf((await framesOf(demo.open(), query, { range: rangeOf(startOf(RUNS - 2), startOf(100)) }))[0]);
        };
        expect(await partOf('list')).toMatchObject([{ Incident: title }]);
        expect(sizes(await partOf('members'))).toEqual(sizes(members));
        expect(sizes(changes)).toEqual(expect.arrayContaining(sizes(members)));
        expect(report).toContain(title.replace(` in ${job}`, ''));
        told++;
      }
    }),
    { numRuns: 6, examples: [[[{ noise: 'gaussian', seed: 1, stepAt: 14, factor: 3 }]]] }
  );
  expect(told).toBeGreaterThan(0);
});

test.each([
  ['failed', { result: 'FAILURE', artifacts: latency(100) }, 200, /^Undecided.*failed/, 20],
  ['breaches an SLO like those before it', { artifacts: latency(100) }, 50, /^Fail/, 20],
  ['is still going', { result: 'running' }, 200, /^Pass/, 19],
])('Check on a newest run that %s', async (_, newest, limit, verdict, judged) => {
  const job = `job${jobs++}`;
  writeFiles(join(demo.root, 'logs'), {
    ...builds(20, (day) => ({ job, artifacts: latency(100 * wobble(day)) })),
    ...build(20, { job, ...newest }),
  });
  const slos = [{ name: 'list', metrics: ['Latency_load'], limit, unit: 'ms' }];
  expect(await panel({ kind: 'check', jobs: [job], layout: 'summary' }, { slos })).toMatchObject([
    { Verdict: expect.stringMatching(verdict), Runs: expect.stringContaining(idOf(judged)) },
  ]);
});
