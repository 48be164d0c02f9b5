import { expect, type Page } from '@playwright/test';
import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { startCaddy } from '../../dev/support/caddy';
import { startGcsServer } from '../../dev/support/gcsServer';
import { freePort } from '../../dev/support/programs';
import { tempDir } from '../../dev/support/tempDir';
import { startTestServer } from '../../dev/support/testServer';
import { startWebServer } from '../../dev/support/webServer';
import { chart, choose } from './dashboardParts';
import { test, TRENDS } from './fixtures';

async function fill(page: Page, label: string | RegExp, text: string): Promise<void> {
  await page.getByRole('textbox', { name: label, exact: true }).fill(text);
  await page.keyboard.press('Tab');
}

/** Clicks as a hand does, with a moment between down and up, and gives the outcome with its severity. */
async function saveAndTest(page: Page): Promise<string> {
  await page.getByText('Try a name').waitFor();
  const saved = page.waitForResponse((response) => response.request().method() === 'PUT');
  await page.getByRole('button', { name: 'Save & test' }).click({ delay: 100 });
  await saved;
  const outcome = page.getByRole('region', { name: 'Outcome' }).locator('[role=alert], [role=status]');
  return `${(await outcome.getAttribute('role')) === 'status' ? 'GREEN' : 'RED'} ${await outcome.innerText()}`;
}

/** Two such trees have the same names, sizes and times, so that a server takes a copy of either's file for its own. */
function treeWith(latency: number): string {
  const root = tempDir({
    'job/1/started.json': '{"timestamp": 1700000000}',
    'job/1/finished.json': '{"timestamp": 1700000600, "result": "SUCCESS"}',
    'job/1/artifacts/Timer_load_2023-11-14T22:15:00Z.json': `{"dataItems": [{"data": {"Perc99": ${latency}}, "unit": "ms"}]}`,
  });
  readdirSync(root, { recursive: true }).forEach((path) => utimesSync(join(root, String(path)), 1e9, 1e9));
  return root;
}

test("another source never shows the first one's numbers, nor passes the test for it", async ({
  page,
  open,
  atEnd,
}) => {
  const [first, second] = await Promise.all([111, 999].map((latency) => startCaddy(treeWith(latency))));
  atEnd(first.stop, second.stop);
  const goTo = (path: string) => page.goto(new URL(path, page.url()).href);
  const trends = `${TRENDS}?from=2023-11-14T00:00:00.000Z&to=2023-11-16T00:00:00.000Z`;
  await open(trends, { url: first.url, jsonData: { source: 'web', address: first.url } });
  await expect(chart(page)).toContainText('111 ms');

  await goTo('/settings');
  await fill(page, /URL/, second.url);
  expect(await saveAndTest(page)).toMatch(/^GREEN.*job: 1 run, the newest from 2023-11-14 22:13 UTC; read Timer_load/);
  await goTo(trends);
  await expect(chart(page)).toContainText('999 ms');

  await goTo('/settings');
  await Promise.all([first.stop(), second.stop()]);
  expect(await saveAndTest(page)).toMatch(/^RED.*Grafana could not connect to the server/);
});

test('"Save & test" names the cause of a failure, and the jobs once it is mended', async ({ page, open, demo }) => {
  const gcs = await startGcsServer({ root: demo.root, bucket: 'results' });
  await open('/settings');
  await choose(page, 'Source', 'Google Cloud Storage');
  await fill(page, 'Endpoint', gcs.url);
  await fill(page, 'Bucket', 'reslts');
  expect(await saveAndTest(page)).toMatch(/^RED.*reslts.*(not found|does not exist)/);

  await fill(page, 'Bucket', 'results');
  gcs.inject('denied');
  expect(await saveAndTest(page)).toMatch(/^RED.*denied/i);

  gcs.heal();
  expect(await saveAndTest(page)).toMatch(
    /^GREEN Found 2 jobs in gs:..results. aws-demo: \d+ runs.*gce-demo: \d+ runs/
  );
  await gcs.close();
});

test('"Save & test" is red for what would leave the dashboards empty', async ({ page, open }) => {
  const empty = await startWebServer({ root: tempDir({ 'notes/todo.txt': 'Nothing yet' }) });
  const region = '<Code>PermanentRedirect</Code><Endpoint>results.s3.eu-west-2.amazonaws.com</Endpoint>';
  const s3 = await startTestServer(() => ({ status: 301, body: `<Error>${region}</Error>` }));
  await open('/settings', { url: empty.url, jsonData: { source: 'web', address: empty.url } });
  expect(await saveAndTest(page)).toMatch(/^RED No results could be read/);

  await fill(page, /URL/, `127.0.0.1:${await freePort()}`);
  expect(await saveAndTest(page)).toMatch(/^RED The URL must start with http/);

  await choose(page, 'Source', 'Amazon S3');
  await fill(page, 'Endpoint', s3.url);
  await fill(page, 'Bucket', 'results');
  expect(await saveAndTest(page)).toMatch(/^RED.*is in eu-west-2/);
  await Promise.all([empty.close(), s3.close()]);
});

test('"Save & test" gives up on a hung server', async ({ page, open }) => {
  const hung = await startTestServer(() => new Promise(() => {}));
  await page.clock.install();
  await open('/settings', { url: hung.url, jsonData: { source: 'web', address: hung.url } });
  const outcome = saveAndTest(page);
  await expect.poll(() => hung.requests.length).toBeGreaterThan(0);
  await page.clock.fastForward(21_000);
  expect(await outcome).toBe('RED The server did not answer within 20 s.');
  await hung.close();
});

test('"Save & test" is red for settings that are unfinished, and takes a click straight from a box', async ({
  page,
  open,
}) => {
  await open('/settings');
  await page.getByRole('textbox', { name: /^Detection/ }).fill('sensitivity: [high\n\n\n\n\n\n');
  expect(await saveAndTest(page)).toMatch(/^RED The changes to detection are not valid/);
  await page.getByRole('textbox', { name: /^Detection/ }).fill('sensitivity: high');
  expect(await saveAndTest(page)).toMatch(/^GREEN/);

  const rule = { name: 'suite', label: 'Suite', pattern: '^batch-[0-9]{4}$', replacement: 'batch-*' };
  await fill(page, /^Proposed rule/, JSON.stringify(rule));
  expect(await saveAndTest(page)).toMatch(/^RED The text in "Proposed rule" was never added/);
  await page.getByRole('button', { name: 'Add the pasted rule' }).click();
  await fill(page, 'Try a name', 'batch-4711');
  await expect(page.getByText('Becomes batch-* as a value of Suite, by suite.')).toBeVisible();
  await fill(page, 'Try a name', 'kube-proxy-i-094de2c600c60d0bb');
  await expect(page.getByText('Becomes kube-proxy-i-*')).toBeVisible();

  await page.getByRole('button', { name: 'Add alias' }).click();
  await page.getByRole('textbox', { name: 'Jobs', exact: true }).last().fill('ci demo gce scale');
  expect(await saveAndTest(page)).toMatch(/^RED The alias for ci demo gce scale has no name/);
  await page.getByRole('textbox', { name: 'Alias', exact: true }).last().fill('big');
  expect(await saveAndTest(page)).toMatch(
    /^RED The alias "big" names "ci demo gce scale".* Did you mean "ci-demo-gce-scale"/
  );
});
