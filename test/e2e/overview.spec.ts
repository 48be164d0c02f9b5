import { expect } from '@playwright/test';
import { DEMO_JOBS } from '../../dev/demo/demoJobs';
import { demoRuns } from '../../dev/demo/demoRuns';
import { RECENT_REGRESSION_AGE } from '../../dev/demo/plot';
import { chart, choose, legend, panel, tableRows } from './dashboardParts';
import { OVERVIEW } from './demoFacts';
import { test } from './fixtures';

test('the landing page shows the breach, the changes and the failed runs, but not the spike', async ({
  page,
  open,
}) => {
  await open('/');
  await expect(panel(page, 'SLOs breached')).toHaveText(/\D1$/);
  await expect(panel(page, 'Regressions in')).toHaveText(/\D7$/);
  await expect(panel(page, 'Failed runs')).toHaveText(/\D4$/);
  await expect(tableRows(panel(page, 'SLOs, least')).first()).toContainText(/breached.*gce-demo.*LIST pods/);
  await expect(tableRows(panel(page, 'Recent runs')).nth(1)).toContainText('failed with results');
  const changes = tableRows(panel(page, 'What changed'));
  await expect(changes.filter({ hasText: 'improvement' })).toHaveText([/SchedulingThroughput/, /SchedulingThroughput/]);
  await expect(changes.filter({ hasText: 'PodStartupLatency' })).toHaveCount(0);
});

test('a regression leads to its trend, and from there to the commits that hold its cause', async ({ page, open }) => {
  const [good, bad] = demoRuns(DEMO_JOBS[1], Date.now()).slice(-RECENT_REGRESSION_AGE - 2);
  await open(OVERVIEW);
  const regression = tableRows(panel(page, 'What changed')).filter({ hasText: 'kube-proxy' });
  await regression.getByRole('link', { name: 'ResourceUsageSummary_load' }).click();

  await expect(legend(chart(page))).toHaveText([/kube-proxy.*nodes/]);
  const range = `https://github.com/kubernetes/kubernetes/compare/${good.commit}...${bad.commit}`;
  const change = tableRows(panel(page, 'Changes in these series'));
  await expect(change.getByRole('link', { name: '…' })).toHaveAttribute('href', range);
  await chart(page).getByRole('img', { name: 'Annotation' }).hover();
  await expect(page.getByRole('link', { name: 'Commit range' })).toHaveAttribute('href', range);
});

test("a link to another component's trend wins over the dashboard's own first choice", async ({ page, open }) => {
  await open(`${OVERVIEW}?var-job=gce-demo`);
  const regression = tableRows(panel(page, 'What changed')).filter({ hasText: 'kube-apiserver' });
  await regression.getByRole('link', { name: 'ResourceUsageSummary_load' }).click();
  await expect(legend(chart(page))).toHaveText([/kube-apiserver/]);
});

test('links between dashboards keep the job and the time range', async ({ page, open }) => {
  await open(`${OVERVIEW}?from=now-7d&to=now`);
  await choose(page, 'Job', 'gce-demo');
  await page.getByRole('link', { name: 'Trends', exact: true }).click();
  await expect(legend(chart(page))).toHaveText(['control-plane-us-east1-b', 'nodes-us-east1-b']);
  await expect(page.getByRole('button', { name: 'Last 7 days' })).toBeVisible();
});
