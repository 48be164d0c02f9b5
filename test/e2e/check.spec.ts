import { expect } from '@playwright/test';
import { build, builds, idOf, latency, startOf, wobble } from '../../dev/support/builds';
import { tempDir } from '../../dev/support/tempDir';
import { startWebServer } from '../../dev/support/webServer';
import { chart, editor, expectTablesToFit, legend, panel, summaryLine, tableRows } from './dashboardParts';
import { test } from './fixtures';

test("Check judges the newest run or a pull request's, and a row leads to both", async ({ page, open, atEnd }) => {
  const pull = (day: number, number: string, artifacts: object) =>
    build(day, { job: 'pull-load', metadata: { pull: number }, artifacts });
  const root = tempDir({
    ...builds(40, (day) => ({ artifacts: latency(100 * wobble(day)) })),
    ...pull(40, '7', latency(200)),
    ...pull(41, '8', {}),
  });
  const { url, close } = await startWebServer({ root });
  atEnd(close);
  const enter = async (label: string, text: string) => {
    await page.getByRole('textbox', { name: label }).fill(text);
    await page.keyboard.press('Tab');
  };
  await open(`/d/perftrends-check?from=${startOf(30)}&to=${startOf(42)}`, {
    url,
    jsonData: { source: 'web', address: url },
  });
  await expect(summaryLine(page)).toHaveText(new RegExp(`Pass.*Run ${idOf(39)} against 39 base runs`));

  await enter('New job', 'pull-load');
  await enter('Pull request', '8');
  await expect(summaryLine(page)).toContainText('Undecided: it needs results');
  await enter('Pull request', '7');
  await expect(summaryLine(page)).toContainText('Fail: 1 of 1 series is worse');
  const rows = tableRows(panel(page, 'Each measurement'));
  await expect(rows).toHaveText([/^worse.*LIST p99.*200 ms/]);
  await expectTablesToFit(page);

  await panel(page, 'Each measurement').getByRole('button', { name: 'Edit', exact: true }).click();
  await editor(page).getByLabel('Minimum size').fill('150');
  await page.keyboard.press('Tab');
  await expect(rows).toHaveText([/^same/]);

  await rows.getByRole('link').click();
  await expect(legend(chart(page))).toHaveText(['load', 'pull-load']);
});
