import { expect, type Locator } from '@playwright/test';
import { startDemoPrometheus } from '../../dev/demo/cluster/prometheus';
import { choose, expectTablesToFit, legend, panel, picture, summaryLine, tableRows } from './dashboardParts';
import { test as base } from './fixtures';

const DESCHEDULER = '/d/perftrends-descheduler?var-job=gce-demo&from=now-2h&to=now';
const HOT_NODE = 'nodes-us-east1-b-4xzp';

/** A fresh cluster for each test, because its story moves on. */
const test = base.extend<{ prometheusUrl: string }>({
  async prometheusUrl({}, use) {
    const prometheus = await startDemoPrometheus();
    await use(prometheus.url);
    await prometheus.close();
  },
});

test.use({ viewport: { width: 1280, height: 2300 } });

/** The time in the tooltip of the live line's last point, found by moving down the chart's right edge. */
async function newestLivePoint(within: Locator): Promise<number> {
  const plot = within.locator('.u-over');
  const { width, height } = (await plot.boundingBox())!;
  const tooltip = within.page().getByText(/^\d{4}-\d\d-\d\d \d\d:\d\d:[03]0$/);
  await within.getByRole('heading').hover();
  for (let y = 2; y < height && !(await tooltip.isVisible()); y += 15) {
    await plot.hover({ position: { x: width - 1, y } });
  }
  return Date.parse(`${await tooltip.textContent({ timeout: 2000 })}Z`);
}

test('the combined panel shows a trend and a live score, and gains a live point', async ({
  page,
  open,
  demo,
  prometheusUrl,
}) => {
  test.slow();
  const started = Date.now();
  await open(DESCHEDULER, { ...demo.fromIndex, prometheusUrl });
  const combined = panel(page, 'Trend and live score');
  await expect(legend(combined)).toContainText(['kube-proxy CPU', 'Live score']);
  let first = NaN;
  await expect(async () => void (first = await newestLivePoint(combined))).toPass({ timeout: 30_000 });
  // A minute past the backfilled history, a score can only come from scrapes.
  const after = Math.max(first, started + 60_000);
  await expect(async () => expect(await newestLivePoint(combined)).toBeGreaterThan(after)).toPass({ timeout: 240_000 });
});

test('the tables say why the hot node is over, and what a larger penalty would change', async ({
  page,
  open,
  demo,
  prometheusUrl,
}) => {
  await open(DESCHEDULER, { ...demo.fromIndex, prometheusUrl });
  const why = tableRows(panel(page, 'Why each node has its verdict now'));
  await expect(why.first()).toContainText(new RegExp(`${HOT_NODE}.*over.*CPU use`));
  await expect(tableRows(panel(page, 'Verdict flips now')).filter({ hasText: HOT_NODE })).toContainText('over → ');
  await expect(legend(panel(page, 'Trend and score, run by run'))).toContainText(['kube-proxy CPU', 'Mean score']);
  await expectTablesToFit(page);
  await picture(page, 'docs/img/descheduler.png', 1420);

  await choose(page, 'Node group', 'control-plane-us-east1-b');
  await expect(why).toHaveText([/control-plane-us-east1-b-7kq2.*not handled/]);
});

test('without a Prometheus, one line says so and the trend is still drawn', async ({ page, open }) => {
  await open(DESCHEDULER);
  await expect(summaryLine(page)).toContainText('No Prometheus is configured');
  await expect(page.getByText('No Prometheus is configured')).toHaveCount(1);
  await expect(page.getByTestId('data-testid Panel status error')).toHaveCount(0);
  await expect(legend(panel(page, 'Trend and live score'))).toHaveText([/kube-proxy CPU/]);
});

test('with no results, and over two days, the scores are still drawn', async ({ page, open, prometheusUrl }) => {
  await open('/d/perftrends-descheduler?from=now-2d&to=now', { jsonData: {}, prometheusUrl });
  await expect(summaryLine(page)).toContainText('8 nodes');
  await expect(legend(panel(page, '5. Priority'))).toHaveCount(3);
  await expect(page.getByTestId('data-testid Panel status error')).toHaveCount(0);
});
