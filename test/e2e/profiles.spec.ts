import { expect } from '@playwright/test';
import { clickPoint, expectTablesToFit, panel, picture, summaryLine, tableRows } from './dashboardParts';
import { OVERVIEW, test } from './fixtures';

test("an incident names its function and commit, and a point leads to that run's flame graph", async ({
  page,
  open,
}) => {
  await page.setViewportSize({ width: 1280, height: 2700 });
  await open(`${OVERVIEW}?from=now-30d&to=now`);
  await page.getByRole('link', { name: /^LIST pods latency .* in 2 jobs/ }).click();
  await expect(panel(page, 'Why')).toContainText('cacher.filterByNamespace (filter.go) grew');
  await expect(tableRows(panel(page, 'Suspects')).first()).toContainText('Stop sharing objects with callers');
  await expect(tableRows(panel(page, 'Functions that grew'))).toHaveText([/^cacher.filterByNamespace/]);
  const difference = panel(page, 'The profile, before and after');
  await expect(difference.getByTestId('flameGraph')).toBeVisible();
  await expect(difference.getByText('Comparison').first()).toBeVisible();
  await expectTablesToFit(page);
  await picture(page, 'docs/img/incident.png', 1330);

  const link = page.getByRole('link', { name: "Open this run's profile" });
  await clickPoint(page, 0.9, link);
  await link.click();
  await expect(summaryLine(page)).toContainText(/kube-apiserver_CPUProfile_load of run \d{19}/);
  await expect(panel(page, 'Where it went').getByText(/runtime\.scanobject/)).toBeVisible();
});
