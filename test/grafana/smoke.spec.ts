import { expect, test } from '@grafana/plugin-e2e';

test('the provisioned data source lists the demo jobs', async ({ page, gotoDataSourceConfigPage }) => {
  await gotoDataSourceConfigPage('perftrends');
  await page.getByRole('button', { name: /Save & test/i }).click();
  await expect(page.getByText(/Found 2 jobs/)).toBeVisible();
});

test('Trends draws the AWS workers as one line', async ({ page, gotoDashboardPage }) => {
  const dashboard = await gotoDashboardPage({ uid: 'perftrends-trends' });
  await expect(page.getByRole('button', { name: /aws-demo.* nodes$/ }).first()).toBeVisible();
  await expect(dashboard).not.toHavePanelErrors();
});

test('Overview shows a regression', async ({ page, gotoDashboardPage }) => {
  await gotoDashboardPage({ uid: 'perftrends-overview' });
  await expect(page.getByRole('gridcell', { name: /regression/ }).first()).toBeVisible();
});
