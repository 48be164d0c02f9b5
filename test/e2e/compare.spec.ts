import { expect } from '@playwright/test';
import { DEMO_JOBS } from '../../dev/demo/demoJobs';
import { demoRuns } from '../../dev/demo/demoRuns';
import { chart, choose, expectTablesToFit, legend, panel, tableRows } from './dashboardParts';
import { COMPARE, test } from './fixtures';

test('Compare opens on what got worse, however short the range, and a row leads to both sides', async ({
  page,
  open,
}) => {
  await open(`${COMPARE}?from=now-6h&to=now`);
  const moved = tableRows(panel(page, 'The last ten runs')).filter({ hasText: /^(worse|too noisy)/ });
  await expect(moved).toHaveText([/^worse.*etcd memory.*9\+10/, /^too noisy.*kube-proxy memory.*10\+10/]);
  await expect(panel(page, 'Versions:')).toContainText('Both sides are the same runs');
  const jobs = tableRows(panel(page, 'Jobs: aws-demo against gce-demo'));
  await expect(jobs.first()).toContainText(/worse.*kube-proxy.*<0\.001/);
  await expectTablesToFit(page);
  await jobs.first().getByRole('link').click();
  await expect(legend(chart(page))).toContainText(['aws-demo', 'gce-demo']);
});

test('picking versions compares their runs', async ({ page, open }) => {
  await open(`${COMPARE}?var-job=gce-demo&var-metric=SchedulingThroughput_load`);
  await expect(tableRows(panel(page, 'v1.36.0-rc.0 against v1.36.0-alpha.1')).first()).toContainText('better');
  await choose(page, 'Base version', 'v1.36.0-beta.0');
  await expect(tableRows(panel(page, 'v1.36.0-rc.0 against v1.36.0-beta.0')).first()).toContainText('same');
});

test('one run of each of two commits is too few, not "same"', async ({ page, open }) => {
  const [base, next] = demoRuns(DEMO_JOBS[0], Date.now()).map(({ commit }) => commit.slice(0, 8));
  await page.setViewportSize({ width: 1280, height: 1600 });
  await open(`${COMPARE}?var-metric=SchedulingThroughput_load&var-base_commit=${base}&var-new_commit=${next}`);
  await page.getByText('Commits (fill in').click();
  await expect(tableRows(panel(page, `${next} against ${base}`)).first()).toContainText(/too few runs.*1\+1/);
});
