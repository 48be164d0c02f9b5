/** What `npm start -- DIR` shows. */
import { expect } from '@playwright/test';
import { resolve } from 'node:path';
import { serveDirectory } from '../../dev/preview/serveDirectory';
import { tempDir } from '../../dev/support/tempDir';
import { chart, choose, legend, panel, tableRows } from './dashboardParts';
import { OVERVIEW, TRENDS } from './demoFacts';
import { test } from './fixtures';

/** A Prow tree with the public AKS runs as the job `aks-load`. They are not part of this repository. */
const REFERENCE_LOGS = process.env.PERFTRENDS_REFERENCE_LOGS;

/** Twelve days in 2019, in the last six of which `slowed` takes twice as long. */
function oldFolder(slowed: string): string {
  const files = Array.from({ length: 12 }, (_, day) => {
    const item = (Step: string, Perc99: number) => ({ data: { Perc99 }, unit: 'ms', labels: { Step } });
    const dataItems = [item('steady', 50 + (day % 3)), item(slowed, (day < 6 ? 100 : 200) + (day % 3))];
    return [`Timer_load_2019-03-${day + 10}T12:00:00Z.json`, JSON.stringify({ version: 'v1', dataItems })];
  });
  return tempDir(Object.fromEntries(files));
}

test('a plain folder of old results opens on a time range that holds them', async ({ page, open }) => {
  const served = await serveDirectory(oldFolder('slowed'));
  await open(TRENDS, served.options);
  await expect(legend(chart(page))).toHaveText(['slowed', 'steady']);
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

if (REFERENCE_LOGS) {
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
