/** What `npm start -- DIR` shows. */
import { expect } from '@playwright/test';
import { resolve } from 'node:path';
import { serveDirectory } from '../../dev/preview/serveDirectory';
import { tempDir } from '../../dev/support/tempDir';
import { writeIndex } from '../../src/indexer/writeIndex';
import { settingsSchema } from '../../src/model/settings';
import { chart, choose, clickPoint, expectTablesToFit, legend, panel, summaryLine, tableRows } from './dashboardParts';
import { OVERVIEW, TRENDS, test } from './fixtures';

/** A Prow tree with the public AKS runs as the job `aks-load`. They are not part of this repository. */
const REFERENCE_LOGS = process.env.PERFTRENDS_REFERENCE_LOGS;

/** Twelve days of March, in the last six of which `slowed` takes twice as long. */
function twelveDays(slowed: string, year = 2019) {
  return Array.from({ length: 12 }, (_, day) => {
    const item = (Step: string, Perc99: number) => ({ data: { Perc99 }, unit: 'ms', labels: { Step } });
    const dataItems = [item('steady', 50 + (day % 3)), item(slowed, (day < 6 ? 100 : 200) + (day % 3))];
    return [`Timer_load_${year}-03-${day + 10}T12:00:00Z.json`, JSON.stringify({ version: 'v1', dataItems })];
  });
}

const oldFolder = (slowed: string) => tempDir(Object.fromEntries(twelveDays(slowed)));

test('a plain folder of old results opens on a time range that holds them', async ({ page, open }) => {
  const served = await serveDirectory(oldFolder('slowed'));
  await open(TRENDS, served.options);
  await expect(legend(chart(page))).toHaveText(['slowed', 'steady']);
  await served.close();
});

test("github-action-benchmark's data.js opens on its history", async ({ page, open }) => {
  const entries = Array.from({ length: 12 }, (_, day) => ({
    commit: { id: `${day}c0ffee` },
    date: Date.UTC(2019, 2, day + 10),
    benches: [{ name: 'parse', value: (day < 6 ? 100 : 200) + (day % 3), unit: 'ns/iter' }],
  }));
  const script = `window.BENCHMARK_DATA = ${JSON.stringify({ entries: { Suite: entries } })}`;
  const served = await serveDirectory(resolve(tempDir({ 'data.js': script }), 'data.js'));
  await open(TRENDS, served.options);
  await expect(summaryLine(page)).toContainText('1 series over 12 runs.');
  await served.close();
});

test('a label with signs that addresses use still leads from its change to its trend', async ({ page, open }) => {
  const label = 'read & write, 50%+ #1';
  const served = await serveDirectory(oldFolder(label));
  await open(OVERVIEW, served.options);
  await tableRows(panel(page, 'What changed')).getByRole('link', { name: 'Timer_load' }).click();
  await expect(legend(chart(page))).toHaveText([label]);
  await served.close();
});

test('results that lie years apart open on the newest, and a link leads to the others', async ({ page, open }) => {
  const served = await serveDirectory(tempDir(Object.fromEntries([...twelveDays('old'), ...twelveDays('new', 2024)])));
  await open(TRENDS, served.options);
  await expect(summaryLine(page)).toContainText('2 series over 12 runs.');
  await open(`${TRENDS}?var-series=Step=steady&from=2018-01-01T00:00:00.000Z&to=now`, served.options);
  await page.getByRole('link', { name: 'Zoom to 2019-03-10 – 2019-03-21' }).click();
  await expect(summaryLine(page)).toContainText('1 series over 12 runs.');
  await served.close();
});

test('with no page for its run, a point still names it', async ({ page, open }) => {
  const served = await serveDirectory(oldFolder('slowed'));
  await open(`${TRENDS}?var-series=Step=steady`, served.options);
  await expect(legend(chart(page))).toHaveCount(1);
  await clickPoint(page, 0.03 / 1.06, page.getByRole('link', { name: /^Run .*: unknown, commit unknown/ }));
  await served.close();
});

if (REFERENCE_LOGS) {
  test('the real runs open on their largest regressions, with each breach once and no number cut', async ({
    page,
    open,
  }) => {
    const index = tempDir();
    await writeIndex(resolve(REFERENCE_LOGS), index, settingsSchema.parse({}));
    const served = await serveDirectory(index);
    await page.setViewportSize({ width: 1280, height: 1600 });
    await open(OVERVIEW, served.options);
    await expect(
      panel(page, 'What changed')
        .getByRole('link', { name: /^schedule_to_(run|watch) p9\d/ })
        .first()
    ).toBeVisible();
    await expect(panel(page, 'SLOs breached')).toHaveText(/\D1$/);
    await expectTablesToFit(page);
    await served.close();
  });

  test('the real AKS runs give 60 memory series', async ({ page, open }) => {
    const served = await serveDirectory(resolve(REFERENCE_LOGS));
    const query = new URLSearchParams({ 'var-job': 'aks-load', ...served.rangeOfJob.get('aks-load') });
    await open(`${TRENDS}?${query}`, served.options);
    await expect(legend(chart(page)).first()).toBeVisible();
    await choose(page, 'Component', 'All');
    await expect(legend(chart(page))).toHaveCount(60);
    await served.close();
  });
}
