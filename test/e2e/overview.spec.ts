import { expect } from '@playwright/test';
import { DEMO_JOBS } from '../../dev/demo/demoJobs';
import { demoRuns } from '../../dev/demo/demoRuns';
import { RECENT_REGRESSION_AGE } from '../../dev/demo/plot';
import { chart, choose, expectTablesToFit, legend, panel, picture, summaryLine, tableRows } from './dashboardParts';
import { OVERVIEW, test } from './fixtures';

test('the landing page shows the breach, the changes and the failed runs, but not the spike', async ({
  page,
  open,
}) => {
  await page.setViewportSize({ width: 1280, height: 2000 });
  await open('/');
  await expect(panel(page, 'SLOs breached')).toHaveText(/\D1$/);
  await expect(panel(page, 'Open incidents')).toHaveText(/\D5$/);
  await expect(panel(page, 'Failed runs')).toHaveText(/\D4$/);
  await expect(tableRows(panel(page, 'SLOs, least')).first()).toContainText(/breached.*LIST pods.*gce-demo/);
  await expect(tableRows(panel(page, 'Recent runs')).nth(1)).toContainText('failed with results');
  const changes = tableRows(panel(page, 'What changed'));
  await expect(changes.filter({ hasText: 'improvement' })).toHaveText([/SchedulingThroughput/, /SchedulingThroughput/]);
  await expect(changes.filter({ hasText: 'PodStartupLatency' })).toHaveCount(0);
  await expectTablesToFit(page);
  await picture(page, 'src/img/overview.png', 940);
});

test('a range with no runs shows no green 0', async ({ page, open }) => {
  await open(`${OVERVIEW}?from=now-2y&to=now-1y`);
  for (const title of ['SLOs breached', 'Open incidents', 'Failed runs']) {
    await expect(panel(page, title)).toHaveText(/Not judged$/);
  }
});

test('a regression leads to its trend, and from there to the commits that hold its cause', async ({ page, open }) => {
  const [good, bad] = demoRuns(DEMO_JOBS[1], Date.now()).slice(-RECENT_REGRESSION_AGE - 2);
  await open(
    `${OVERVIEW}?from=now-24h&to=now&var-filters=node_group|!=__gfp__|a__gfc__ b|c&var-filters=run.cloud|=|aws`
  );
  await panel(page, 'What changed').getByRole('link', { name: 'kube-proxy memory' }).click();

  await expect(legend(chart(page))).toHaveText([/kube-proxy.*nodes/]);
  expect(new URL(page.url()).searchParams.getAll('var-filters')).toEqual([
    'node_group|!=__gfp__|a__gfc__ b|c',
    'run.cloud|=|aws',
  ]);
  const range = `https://github.com/kubernetes/kubernetes/compare/${good.commit}...${bad.commit}`;
  const change = tableRows(panel(page, 'Changes in these series'));
  await expect(change.getByRole('link', { name: '…' })).toHaveAttribute('href', range);
  await chart(page).getByRole('img', { name: 'Annotation' }).hover();
  await expect(page.getByRole('link', { name: 'Commit range' })).toHaveAttribute('href', range);
});

test("a drift's link opens on the same size, and its series gives way to another metric", async ({ page, open }) => {
  await open(`${OVERVIEW}?var-job=gce-demo&from=now-7d&to=now`);
  const drift = tableRows(panel(page, 'What changed')).filter({ hasText: 'etcd' });
  const size = await drift.getByRole('gridcell').nth(1).innerText();
  await drift.getByRole('link', { name: 'etcd memory' }).click();
  await expect(legend(chart(page))).toHaveText([/etcd/]);
  await expect(tableRows(panel(page, 'Changes in these series'))).toContainText([size]);

  await choose(page, 'Metric', 'PodStartupLatency');
  await expect(legend(chart(page))).toContainText(['pod_startup']);
});

test('links between dashboards keep the job, the filters and the time range', async ({ page, open }) => {
  const filter = 'container|!=|c++ & go';
  await open(`${OVERVIEW}?from=now-7d&to=now&var-filters=${encodeURIComponent(filter)}`);
  await choose(page, 'Job', 'gce-demo');
  await page.getByRole('link', { name: 'Check', exact: true }).click();
  await expect(summaryLine(page)).toContainText('base runs');
  const { searchParams } = new URL(page.url());
  expect([searchParams.get('var-job'), searchParams.get('var-filters')]).toEqual(['gce-demo', filter]);
  await page.getByRole('link', { name: 'Trends', exact: true }).click();
  await expect(legend(chart(page))).toHaveText(['control-plane-us-east1-b', 'nodes-us-east1-b']);
  await expect(page.getByRole('button', { name: 'Last 7 days' })).toBeVisible();
});
