import { expect, type Page } from '@playwright/test';
import { DEMO_ALIASES } from '../../dev/demo/demoJobs';
import { startGcsServer } from '../../dev/support/gcsServer';
import { chart, choose, legend, panel, tableRows } from './dashboardParts';
import { KUBE_PROXY_SERIES, TRENDS } from './demoFacts';
import { test } from './fixtures';

const RECENT_TRENDS = `${TRENDS}?from=now-2d&to=now`;

/** Waits until nothing on Trends is loading, and gives the chart's legend with its numbers. */
async function drawn(page: Page): Promise<string[]> {
  await expect(legend(chart(page))).toHaveText(KUBE_PROXY_SERIES);
  await expect(tableRows(panel(page, 'Changes in these series'))).toHaveCount(1);
  await expect(page.getByLabel('Panel loading bar')).toHaveCount(0);
  return chart(page).getByRole('row').allInnerTexts();
}

async function fill(page: Page, label: string, text: string): Promise<void> {
  await page.getByRole('textbox', { name: label, exact: true }).fill(text);
  await page.keyboard.press('Tab');
}

test("a bucket read through the plugin's GCS routes gives the index's chart", async ({ page, open, demo }) => {
  const gcs = await startGcsServer({ root: demo.root, bucket: 'results', pageSize: 40, gzip: /ResourceUsage/ });
  await open(RECENT_TRENDS);
  const fromIndex = await drawn(page);
  const jsonData = { source: 'gcs', bucket: 'results', endpoint: gcs.url, aliases: DEMO_ALIASES };
  await open(RECENT_TRENDS, { jsonData });
  expect(await drawn(page)).toEqual(fromIndex);
  expect(gcs.requests).toContainEqual(expect.stringMatching(/^\/storage\/v1\/b\/results\/o\?.*pageToken=/));
  expect(gcs.requests).toContainEqual(expect.stringMatching(/^\/results\/ci-demo-aws-scale\/\d+\/artifacts\/Resource/));
  await gcs.close();
});

test('a reload downloads no artifact twice, and other metrics not at all', async ({ page, open, demo }) => {
  const earlier = demo.tree.requests.length;
  await open(RECENT_TRENDS, demo.fromTree);
  const first = await drawn(page);
  await page.reload();
  expect(await drawn(page)).toEqual(first);
  const downloads = demo.tree.requests.slice(earlier).filter((path) => /artifacts\/./.test(path));
  expect(downloads.length).toBeGreaterThan(20);
  expect(downloads).toEqual([...new Set(downloads)]);
  expect(downloads.filter((path) => !path.includes('ResourceUsageSummary'))).toEqual([]);
});

test('"Save & test" names the cause of a failure, and the jobs once it is mended', async ({ page, open, demo }) => {
  const gcs = await startGcsServer({ root: demo.root, bucket: 'results' });
  const saveAndTest = () => page.getByRole('button', { name: 'Save & test' }).click();
  await open('/settings');
  await choose(page, 'Source', 'Google Cloud Storage');
  await fill(page, 'Endpoint', gcs.url);
  await fill(page, 'Bucket', 'reslts');
  await saveAndTest();
  await expect(page.getByRole('alert')).toContainText(/reslts.*(not found|does not exist)/);

  await fill(page, 'Bucket', 'results');
  gcs.inject('denied');
  await saveAndTest();
  await expect(page.getByRole('alert')).toContainText(/denied/i);

  gcs.heal();
  await saveAndTest();
  await expect(page.getByRole('status').filter({ hasText: '2 jobs' })).toBeVisible();
  await gcs.close();
});

test('the settings explain a name as it is typed', async ({ page, open }) => {
  await open('/settings');
  await fill(page, 'Try a name', 'kube-proxy-i-094de2c600c60d0bb');
  await expect(page.getByText('Becomes kube-proxy-i-*')).toBeVisible();
});
