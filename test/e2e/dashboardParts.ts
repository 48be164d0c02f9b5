/** The parts of a dashboard, found as a user finds them. */
import { expect, type Locator, type Page } from '@playwright/test';

export function panel(page: Page, title: string | RegExp): Locator {
  return page.locator('[data-viz-panel-key]').filter({ has: page.getByRole('heading', { name: title }) });
}

export function chart(page: Page): Locator {
  return page.locator('[data-plugin-id="timeseries"]').first();
}

/** The names in a chart's legend. */
export function legend(within: Locator): Locator {
  return within.locator('[data-testid*="VizLegend series"] > button, tbody button[title]');
}

export function tableRows(within: Locator): Locator {
  return within.getByRole('row').filter({ has: within.page().getByRole('gridcell') });
}

/** The line of words at the top of a dashboard. */
export function summaryLine(page: Page): Locator {
  return page.locator('[data-viz-panel-key="panel-1"]');
}

/** No column is off the screen, and no number has lost a digit. */
export async function expectTablesToFit(page: Page): Promise<void> {
  const tooWide = await page.locator('[role=grid], [role=gridcell]').evaluateAll((parts) =>
    parts.flatMap((part) => {
      const text = document.createRange();
      text.selectNodeContents(part);
      const isNumber = part.role === 'gridcell' && /^-?\d/.test(part.textContent ?? '');
      const width = isNumber ? text.getBoundingClientRect().width : part.role === 'grid' ? part.scrollWidth : 0;
      return width > part.clientWidth + 1 ? part.textContent?.slice(0, 80) : [];
    })
  );
  expect(tooWide).toEqual([]);
}

/** Clicks the point that lies at this share of the first chart's width, until its tooltip shows `link`. */
export async function clickPoint(page: Page, across: number, link: Locator): Promise<void> {
  const plot = chart(page).locator('.u-over');
  const time = page.getByText(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$/);
  await expect(async () => {
    const { width, height } = (await plot.boundingBox())!;
    for (let y = 0; y < height && !(await time.isVisible()); y += 15) {
      await plot.hover({ position: { x: width * across, y } });
    }
    await page.mouse.down();
    await page.mouse.up();
    await expect(link).toBeVisible({ timeout: 2000 });
  }).toPass({ timeout: 45_000 });
}

export function editor(page: Page): Locator {
  return page.getByRole('region', { name: 'Editor' });
}

/** Picks one option of a variable or of an editor's field. */
export async function choose(within: Page | Locator, label: string, option: string): Promise<void> {
  const field = within.getByRole('combobox', { name: label, exact: true }).first();
  await field.click();
  await field.fill(option);
  await field.page().getByRole('option', { name: option }).filter({ hasNotText: 'Use custom value' }).first().click();
  await field.blur();
}

/** The manual's pictures are of pages that have just passed their test. `npm run generate:pictures` takes them anew. */
export async function picture(page: Page, path: string, height: number): Promise<void> {
  if (process.env.PERFTRENDS_PICTURES) {
    await expect(page.getByLabel('Panel loading bar')).toHaveCount(0);
    await page.mouse.move(0, 0);
    await page.screenshot({ path, clip: { x: 0, y: 0, width: 1280, height } });
  }
}
