import { expect, type Page } from '@playwright/test';
import { DEMO_ALIASES } from '../../dev/demo/demoJobs';
import { startGcsServer } from '../../dev/support/gcsServer';
import { chart, legend, panel, tableRows } from './dashboardParts';
import { KUBE_PROXY_SERIES, TRENDS, test } from './fixtures';

const RECENT_TRENDS = `${TRENDS}?from=now-2d&to=now`;

/** Waits until nothing on Trends is loading, and gives the chart's legend with its numbers. */
async function drawn(page: Page): Promise<string[]> {
  await expect(legend(chart(page))).toHaveText(KUBE_PROXY_SERIES);
  await expect(tableRows(panel(page, 'Changes in these series'))).toHaveText([/^regression/], { timeout: 90_000 });
  await expect(page.getByLabel('Panel loading bar')).toHaveCount(0);
  return chart(page).getByRole('row').allInnerTexts();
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
  const downloads = demo.tree.requests.slice(earlier).filter((path) => /artifacts\/[^?]/.test(path));
  expect(downloads.length).toBeGreaterThan(20);
  expect(downloads).toEqual([...new Set(downloads)]);
  expect(downloads.filter((path) => !path.includes('ResourceUsageSummary'))).toEqual([]);
});
