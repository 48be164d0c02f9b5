import { expect } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { builds, latency, startOf, wobble } from '../../dev/support/builds';
import { perftrends } from '../../dev/support/perftrends';
import { tempDir } from '../../dev/support/tempDir';
import { startWebServer } from '../../dev/support/webServer';
import { chart, expectTablesToFit, legend, panel, tableRows } from './dashboardParts';
import { OVERVIEW, test } from './fixtures';

test('an incident opens on its charts and on what else differed', async ({ page, open }) => {
  await page.setViewportSize({ width: 1280, height: 1950 });
  await open(`${OVERVIEW}?from=now-24h&to=now`);
  await panel(page, 'Incidents, most urgent')
    .getByRole('link', { name: /^kube-proxy memory.*\(\+3\d%/ })
    .click();
  await expect(legend(chart(page))).toHaveText([/^kube-proxy memory \(nodes\)/, /^all-nodes/]);
  await expect(chart(page).getByRole('img', { name: 'Annotation' })).toHaveCount(1);
  await expect(tableRows(panel(page, 'Suspects'))).toContainText([
    /difference.*node-image demo-os-1.9 → demo-os-2.0/,
    /range.*after run \d{19}, up to run \d{19}/,
  ]);
  await expect(tableRows(panel(page, 'Its series')).first()).toContainText(/regression.*kube-proxy memory/);
  await expectTablesToFit(page);
});

test("an index's candidates are shown as text, and the command on the page records a decision", async ({
  page,
  open,
  atEnd,
}) => {
  const [clone, index, cwd] = [tempDir(), tempDir(), tempDir({ 'triage.yml': '' })];
  const git = (...args: string[]) =>
    execFileSync('git', ['-C', clone, '-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      encoding: 'utf8',
    }).trim();
  const commit = (title: string) => git('commit', '--allow-empty', '-m', title) && git('rev-parse', 'HEAD');
  git('init', '-q');
  const [good, culprit, bad] = ['Begin', 'Sort each <b>LIST</b> twice (#7)', 'Tidy up (#8)'].map(commit);
  const tree = tempDir(
    builds(30, (day) => ({
      commit: day < 22 ? good : bad,
      artifacts: latency((day < 22 ? 100 : 150) * wobble(day)),
    }))
  );
  const reindex = () => perftrends(['index', tree, index, '--repo', clone, '--triage', 'triage.yml'], { cwd });
  await reindex();
  const { url, close } = await startWebServer({ root: index });
  atEnd(close);
  await page.setViewportSize({ width: 1280, height: 1950 });
  await open(`${OVERVIEW}?from=${startOf(0)}&to=${startOf(30)}`, {
    url,
    jsonData: { source: 'index', address: url, aliases: [{ name: 'nightly', jobs: ['load'] }] },
  });
  await page.getByRole('link', { name: /^LIST latency .* in nightly/ }).click();
  const likeliest = tableRows(panel(page, 'Suspects')).first().getByRole('link');
  await expect(likeliest).toContainText('#7 Sort each <b>LIST</b> twice');
  await expect(likeliest).toHaveAttribute('href', new RegExp(`/(pull/7|commit/${culprit})$`));

  const command = await panel(page, 'Decide').getByText('--as known').innerText();
  const { status } = await perftrends([...command.split(' ').slice(1), '--note', 'On it.'], { cwd });
  expect([status, (await reindex()).status]).toEqual([0, 0]);
  await page.reload();
  await expect(tableRows(panel(page, 'What broke'))).toHaveText([/^known.*On it/]);
});
