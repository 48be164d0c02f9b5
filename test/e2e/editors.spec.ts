import { expect, type Locator, type Page } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { tempDir } from '../../dev/support/tempDir';
import { chart, choose, editor, legend, panel, tableRows } from './dashboardParts';
import { KUBE_PROXY_SERIES, TRENDS, test } from './fixtures';

const KINDS = ['Incidents', 'Changes', 'Check', 'Comparison', 'SLOs', 'Runs', 'Names', 'Trend'];

async function editChart(page: Page): Promise<void> {
  await expect(legend(chart(page))).toHaveText(KUBE_PROXY_SERIES);
  await chart(page).getByRole('button', { name: 'Edit', exact: true }).click();
}

test('the query editor changes the chart', async ({ page, open }) => {
  await open(TRENDS);
  await editChart(page);
  await choose(editor(page), 'Across members', 'sum');
  await expect(chart(page).getByRole('row', { name: 'aws-demo · nodes' })).toContainText(/2\.\d+ GiB/);
  await editor(page).getByRole('textbox', { name: 'Legend' }).fill('{{node_group}} of {{job}}');
  await page.keyboard.press('Tab');
  await expect(legend(chart(page)).nth(1)).toHaveText('nodes of aws-demo');
  await choose(editor(page), 'Stats', 'p50');
  await choose(editor(page), 'Stats', 'p90');
  const firstStat = editor(page).getByText('$stat', { exact: true });
  expect(await firstStat.evaluate((pill) => pill.scrollWidth - pill.clientWidth)).toBe(0);
});

test('a new panel asks for two picks, and then draws', async ({ page, open }) => {
  await open(TRENDS);
  await page.getByRole('button', { name: 'New panel' }).click();
  const added = panel(page, 'New panel');
  await expect(added).toContainText('Choose a job.');
  await choose(editor(page), 'Job', 'aws-demo');
  await expect(added).toContainText('Choose a metric.');
  await choose(editor(page), 'Metric', 'PodStartupLatency');
  await expect(legend(added)).toContainText(['pod_startup']);
  await choose(editor(page), 'Show', 'SLOs');
  await editor(page).getByRole('radio', { name: 'Table' }).click();
  await expect(tableRows(added)).toHaveText([/met.*pod_startup/]);
});

test('a first stat and unit are picked from a cached answer too, and hide no second metric', async ({ page, open }) => {
  await open(TRENDS);
  await expect(legend(chart(page))).toHaveText(KUBE_PROXY_SERIES);
  await page.getByRole('button', { name: 'New panel' }).click();
  await choose(editor(page), 'Job', 'aws-demo');
  await choose(editor(page), 'Metric', 'ResourceUsageSummary_load');
  await expect(editor(page).getByRole('combobox', { name: 'Label', exact: true })).toHaveValue('Resource');
  await expect(editor(page).getByText('p99', { exact: true })).toBeVisible();
  await choose(editor(page), 'Metric', 'SchedulingThroughput_load');
  await expect(legend(panel(page, 'New panel')).filter({ hasText: 'SchedulingThroughput' })).not.toHaveCount(0);
});

test('"Alert on this" gives a file that promtool accepts, with the ad hoc filters', async ({ page, open }) => {
  await open(`${TRENDS}?var-filters=container|=|kube-proxy&var-filters=container|!=|${encodeURIComponent('c++ & go')}`);
  await editChart(page);
  await editor(page).getByRole('button', { name: 'Alert on this' }).click();
  const file = await editor(page).getByLabel('Alert rule').innerText();
  expect(file).toContain('container="kube-proxy"');
  const href = await editor(page).getByRole('link', { name: 'Create in Grafana' }).getAttribute('href');
  expect(new URL(href!, page.url()).searchParams.get('defaults')).toContain('c++ & go');
  const cwd = tempDir({ 'rule.yml': file });
  expect(execFileSync('promtool', ['check', 'rules', 'rule.yml'], { cwd, encoding: 'utf8' })).toContain(
    '1 rules found'
  );
});

test('the keyboard alone makes a chart', async ({ page, open }) => {
  async function tabTo(target: Locator) {
    for (let presses = 0; presses < 20 && !(await target.evaluate((node) => node.matches(':focus'))); presses++) {
      await page.keyboard.press('Tab');
    }
    await expect(target).toBeFocused();
  }
  async function pick(label: string, option: string) {
    await tabTo(editor(page).getByRole('combobox', { name: label, exact: true }));
    await page.keyboard.type(option);
    await expect(page.getByRole('option').first()).toHaveText(option);
    await page.keyboard.press('Enter');
    await page.keyboard.press('Escape');
  }
  await open(TRENDS);
  await tabTo(page.getByRole('button', { name: 'New panel' }));
  await page.keyboard.press('Enter');
  await pick('Job', 'gce-demo');
  await pick('Metric', 'SchedulingThroughput_load');
  await expect(legend(panel(page, 'New panel')).first()).toContainText('p99');
});

test('the variable editor changes what a variable offers', async ({ page, open }) => {
  await open(TRENDS);
  await page.getByRole('button', { name: 'Variables' }).click();
  await editor(page).getByRole('radio', { name: 'stat', exact: true }).click();
  await expect(editor(page)).toContainText('Values: p50, p90, p99, p100');
  await choose(editor(page), 'List', 'Node groups');
  await expect(editor(page)).toContainText('Values: control-plane, control-plane-us-east1-b, nodes, nodes-us-east1-b');
});

test('the editors follow the theme', async ({ page, open }) => {
  const brightness = (label: Locator) =>
    label.evaluate((node) => Number(/\d+/.exec(getComputedStyle(node).color)?.[0]));
  const inBothEditors = async () => {
    await page.goto(new URL(TRENDS, page.url()).href);
    await editChart(page);
    const inQuery = await brightness(editor(page).getByText('Across members'));
    await page.getByRole('link', { name: 'Data source settings' }).click();
    return [inQuery, await brightness(page.getByText('Try a name'))];
  };
  await open('/settings');
  expect(Math.min(...(await inBothEditors()))).toBeGreaterThan(170);
  await Promise.all([page.waitForEvent('load'), page.getByRole('button', { name: 'Light theme' }).click()]);
  expect(Math.max(...(await inBothEditors()))).toBeLessThan(85);
});

test('every editor fits a narrow pane', async ({ page, open }) => {
  const overflow = (pane: Locator) => pane.evaluate((node) => node.scrollWidth - node.clientWidth);
  await page.setViewportSize({ width: 420, height: 1100 });
  await open(TRENDS);
  await editChart(page);
  for (const kind of KINDS) {
    await choose(editor(page), 'Show', kind);
    await expect(editor(page).getByRole('combobox', { name: 'Show' })).toHaveValue(kind);
    await expect.poll(() => overflow(editor(page)), { message: kind, timeout: 5000 }).toBe(0);
  }
  await page.getByRole('link', { name: 'Data source settings' }).click();
  await expect(page.getByText('Try a name')).toBeVisible();
  await choose(page, 'Source', 'Google Cloud Storage');
  await expect.poll(() => overflow(page.locator('html')), { timeout: 5000 }).toBe(0);
});
