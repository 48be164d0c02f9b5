import { expect } from '@playwright/test';
import { choose, expectTablesToFit, legend, panel, picture, summaryLine, tableRows } from './dashboardParts';
import { DESCHEDULER, test } from './fixtures';

const HOT_NODE = 'nodes-us-east1-b-4xzp';

test.use({ viewport: { width: 1280, height: 3200 } });

// It comes first, because the cluster's scenario moves on.
test('the tables say why the hot node is over, and what a larger penalty would change', async ({
  page,
  open,
  demo,
  cluster,
}) => {
  await open(DESCHEDULER, { ...demo.fromIndex, prometheusUrl: cluster.url });
  const why = tableRows(panel(page, 'Why each node has its verdict now'));
  await expect(why.first()).toContainText(new RegExp(`${HOT_NODE}.*over.*CPU use`));
  await expect(tableRows(panel(page, 'Verdict flips now')).filter({ hasText: HOT_NODE })).toContainText('over → ');
  await expect(legend(panel(page, 'Trend and score, run by run'))).toContainText(['kube-proxy CPU', 'Mean score']);
  const balance = tableRows(panel(page, 'Balance before and after'));
  await expect(balance.first()).toContainText(/nodes-us-east1-b.*Time overloaded.*%.*%.* pp/);
  await expect(legend(panel(page, 'Evictions so far'))).toContainText([HOT_NODE]);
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

test('with no results, and over two days, the scores are still drawn', async ({ page, open, cluster }) => {
  await open('/d/perftrends-descheduler?from=now-2d&to=now', { jsonData: {}, prometheusUrl: cluster.url });
  await expect(summaryLine(page)).toContainText('8 nodes');
  await expect(legend(panel(page, '5. Priority'))).toHaveCount(3);
  await expect(page.getByTestId('data-testid Panel status error')).toHaveCount(0);
});
