import { expect } from '@playwright/test';
import { DEMO_JOBS } from '../../dev/demo/demoJobs';
import { demoRuns } from '../../dev/demo/demoRuns';
import { choose, panel, tableRows } from './dashboardParts';
import { COMPARE } from './demoFacts';
import { test } from './fixtures';

test('Compare opens on the last ten runs against the ten before, the worst first', async ({ page, open }) => {
  await open(COMPARE);
  await expect(tableRows(panel(page, 'The last ten runs')).first()).toContainText(/worse.*kube-proxy +memory.*10\+10/);
  await expect(tableRows(panel(page, 'Jobs: aws-demo against gce-demo')).first()).toContainText('worse');
});

test('picking versions compares their runs', async ({ page, open }) => {
  await open(`${COMPARE}?var-job=gce-demo&var-metric=SchedulingThroughput_load`);
  await expect(tableRows(panel(page, 'v1.36.0-rc.0 against v1.36.0-alpha.1')).first()).toContainText('better');
  await choose(page, 'Base version', 'v1.36.0-beta.0');
  await expect(tableRows(panel(page, 'v1.36.0-rc.0 against v1.36.0-beta.0')).first()).toContainText('same');
});

test('one run of each of two commits is too few, not "same"', async ({ page, open }) => {
  const [base, next] = demoRuns(DEMO_JOBS[0], Date.now()).map(({ commit }) => commit.slice(0, 8));
  await open(`${COMPARE}?var-base_commit=${base}&var-new_commit=${next}`);
  await page.getByText('Commits (fill in').click();
  await expect(tableRows(panel(page, `${next} against ${base}`)).first()).toContainText(/too few runs.*1\+1/);
});
