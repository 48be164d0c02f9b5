import { expect } from '@playwright/test';
import { chart, choose, clickPoint, legend, panel, picture, summaryLine, tableRows } from './dashboardParts';
import { KUBE_PROXY_SERIES, TRENDS, test } from './fixtures';

test('Trends opens on kube-proxy memory, as unbroken on AWS as on GCE', async ({ page, open }) => {
  await open(TRENDS);
  await expect(legend(chart(page))).toHaveText(KUBE_PROXY_SERIES);
  await expect(chart(page).getByRole('row', { name: 'aws-demo · nodes' })).toContainText(/10\d MiB/);
  await expect(chart(page).getByRole('img', { name: 'Annotation' })).toHaveCount(1);
  const names = tableRows(panel(page, 'Raw names behind each series'));
  await expect(names).toHaveCount(KUBE_PROXY_SERIES.length);
  await expect(names.first()).toContainText(/ec2-instance-id.*kube-proxy-i-0[0-9a-f]{16}/);
  await picture(page, 'src/img/trends.png', 985);
});

test('the job and node group variables narrow the chart, and are kept in the address', async ({ page, open }) => {
  await open(TRENDS);
  await expect(legend(chart(page))).toHaveText(KUBE_PROXY_SERIES);
  await choose(page, 'Job', 'aws-demo');
  await expect(legend(chart(page))).toHaveText(['control-plane', 'nodes']);
  await choose(page, 'Node group', 'control-plane');
  await expect(legend(chart(page))).toHaveText([/kube-proxy.*control-plane/]);
  await page.reload();
  await expect(legend(chart(page))).toHaveText([/kube-proxy.*control-plane/]);
});

test('another metric drops the choices that it does not have, and shows its SLO', async ({ page, open }) => {
  await open(`${TRENDS}?var-job=aws-demo`);
  await expect(legend(chart(page))).toHaveCount(2);
  await choose(page, 'Metric', 'PodStartupLatency');
  await expect(legend(chart(page))).toHaveText([
    'create_to_schedule',
    'pod_startup',
    'run_to_watch',
    'schedule_to_run',
    /^SLO/,
  ]);
  await expect(panel(page, 'Changes in these series')).toContainText('No lasting change was found in 4 series.');
});

test('an ad hoc filter offers labels and values from the data, and narrows the chart', async ({ page, open }) => {
  await open(TRENDS);
  await expect(legend(chart(page))).toHaveText(KUBE_PROXY_SERIES);
  await page.getByRole('combobox', { name: 'Filters' }).click();
  for (const option of [/^node_group/, /^!= /, /^control-plane$/]) {
    await page.getByRole('option', { name: option }).click();
  }
  await expect(legend(chart(page))).toHaveText(KUBE_PROXY_SERIES.slice(1));
});

test('a point names its run, and links to it', async ({ page, open, demo }) => {
  await open(`${TRENDS}?var-job=aws-demo&var-node_group=nodes&from=now-6h&to=now`);
  await expect(legend(chart(page))).toHaveCount(1);
  const link = page.getByRole('link', { name: /^Run \d{19}: success, commit \w{10}/ });
  // The newest run started 55 minutes ago.
  await clickPoint(page, 1 - 57 / 360, link);
  await expect(link).toHaveAttribute('href', new RegExp(`^${demo.tree.url}/ci-demo-aws-scale/\\d{19}/$`));
});

test('node groups follow the component, and failures and versions are marked apart', async ({ page, open }) => {
  await open(`${TRENDS}?var-job=aws-demo&var-component=etcd`);
  await expect(legend(chart(page))).toHaveText([/etcd/]);
  await page.getByRole('combobox', { name: 'Node group' }).click();
  await expect(page.getByRole('option', { name: /control-plane|nodes/ })).toHaveText(['control-plane']);
  await page.keyboard.press('Escape');

  const colours = async () =>
    new Set(
      await chart(page)
        .getByRole('img', { name: 'Annotation' })
        .evaluateAll((marks) => marks.map(({ style }) => style.borderBottomColor))
    ).size;
  await page.getByText('Failed runs', { exact: true }).click();
  await page.getByText('New versions', { exact: true }).click();
  await expect.poll(colours).toBe(2);
});

test('an empty chart says why it is empty, and Enter takes the filter as it is typed anew', async ({ page, open }) => {
  await open(`${TRENDS}?var-series=compnent=etcd`);
  await expect(summaryLine(page)).toContainText(/compnent.*component/);
  await page.getByRole('combobox', { name: 'Series' }).fill('component=kube-proxy');
  await page.keyboard.press('Enter');
  await expect(legend(chart(page))).toHaveText(KUBE_PROXY_SERIES);
  expect(new URL(page.url()).searchParams.get('var-series')).toBe('component=kube-proxy');
});
