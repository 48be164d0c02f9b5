/** The parts of a dashboard, found as a user finds them. */
import type { Locator, Page } from '@playwright/test';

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
