import { expect } from '@playwright/test';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { perftrends } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { picture } from './dashboardParts';
import { test } from './fixtures';

const PHONE = { width: 360, height: 740 };
const { PERFTRENDS_REFERENCE_LOGS: realLogs } = process.env;

for (const data of ['the demo', ...(realLogs ? ['real results'] : [])]) {
  test(`the report of ${data} opens from a file, asks for nothing, and fits a phone in both themes`, async ({
    browser,
    demo,
    atEnd,
  }) => {
    const file = join(tempDir(), 'report.html');
    const source = data === 'the demo' ? demo.fromIndex.url : realLogs;
    expect(await perftrends(['report', source, '--out', file])).toMatchObject({ status: 0 });
    expect(statSync(file).size).toBeLessThan(1_000_000);

    const page = await browser.newPage({ viewport: PHONE });
    atEnd(() => page.close());
    const [requests, complaints] = [[], []] as string[][];
    page.on('request', (request) => requests.push(request.url()));
    page.on('console', (message) => complaints.push(message.text()));
    await page.goto(pathToFileURL(file).href);

    await expect(page.getByRole('heading', { level: 1 })).toHaveText(/^\d+ open incidents? in /);
    if (data === 'the demo') {
      await page.setViewportSize({ width: 1280, height: 900 });
      await picture(page, 'docs/img/report.png', 900);
      await page.setViewportSize(PHONE);
    }
    const chart = page.locator('section svg').first();
    expect((await chart.boundingBox())?.width).toBeGreaterThan(280);
    await expect(chart).toContainText(/\d{4}-\d\d-\d\d/);
    await page.locator('details').evaluateAll((folds) => folds.forEach((fold) => fold.setAttribute('open', '')));
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
    await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(246, 247, 249)');
    await page.emulateMedia({ colorScheme: 'dark' });
    await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(15, 18, 24)');
    expect([requests, complaints]).toEqual([[pathToFileURL(file).href], []]);
  });
}
