/** Apart from the other descheduler tests, so that the cluster's first minute passes while further tests run. */
import { expect, type Locator } from '@playwright/test';
import { legend, panel } from './dashboardParts';
import { DESCHEDULER, test } from './fixtures';

test.use({ viewport: { width: 1280, height: 2300 } });

/** The time in the tooltip of the live line's last point, found by moving down the chart's right edge. */
async function newestLivePoint(within: Locator): Promise<number> {
  const plot = within.locator('.u-over');
  const { x, y: top, width, height } = (await plot.boundingBox())!;
  const tooltip = within.page().getByText(/^\d{4}-\d\d-\d\d \d\d:\d\d:[03]0$/);
  await within.getByRole('heading').hover();
  for (let y = 2; y < height && !(await tooltip.isVisible()); y += 15) {
    await within.page().mouse.move(x + width - 1, top + y);
  }
  return Date.parse(`${await tooltip.textContent({ timeout: 2000 })}Z`);
}

test('the combined panel shows a trend and a live score, and gains a live point', async ({
  page,
  open,
  demo,
  cluster,
}) => {
  test.slow();
  await open(DESCHEDULER, { ...demo.fromIndex, prometheusUrl: cluster.url });
  const combined = panel(page, 'Trend and live score');
  await expect(legend(combined)).toContainText(['kube-proxy CPU', 'Live score']);
  let first = NaN;
  await expect(async () => void (first = await newestLivePoint(combined))).toPass({ timeout: 30_000 });
  // A minute past the backfilled history, a score can only come from scrapes.
  const after = Math.max(first, cluster.startedAt + 60_000);
  await expect(async () => expect(await newestLivePoint(combined)).toBeGreaterThan(after)).toPass({
    timeout: 240_000,
    intervals: [3000],
  });
});
