// npm run check:packages [-- LOGS]
// Checks the plugin's zip, then installs the command outside the checkout and uses it on a Prow tree or the demo.
import { unzipSync } from 'fflate';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { version } from '../../package.json';
import { id } from '../../src/plugin.json';
import { writeDemo } from '../demo/writeDemo';
import { tempDir } from '../support/tempDir';

const MODULE_BUDGET_BYTES = 200_000;

const run = (command: string, args: string[], cwd = '.') =>
  execFileSync(command, args, { cwd, encoding: 'utf8', maxBuffer: Infinity, stdio: ['ignore', 'pipe', 'inherit'] });

function checkZip(): void {
  const files = unzipSync(readFileSync(`${id}-${version}.zip`));
  const plugin = JSON.parse(new TextDecoder().decode(files[`${id}/plugin.json`]));
  const { logos, screenshots } = plugin.info;
  const named = [...screenshots, ...plugin.includes].map(({ path }) => path);
  for (const path of ['module.js', 'README.md', 'LICENSE', 'CHANGELOG.md', logos.small, logos.large, ...named]) {
    assert.ok(files[`${id}/${path}`], `The zip lacks ${path}`);
  }
  assert.ok(screenshots.length > 0, 'The catalog needs a screenshot');
  assert.equal(plugin.info.version, version);
  const gzipped = gzipSync(files[`${id}/module.js`]).length;
  assert.ok(gzipped <= MODULE_BUDGET_BYTES, `module.js is ${gzipped} bytes gzipped`);
  console.log(`The zip is complete, and module.js is ${Math.round(gzipped / 1000)} kB gzipped.`);
}

function checkInstall(from: string, logs: string): void {
  const home = tempDir({ 'package.json': '{}' });
  run('npm', ['install', from], home);
  assert.ok(!existsSync(join(home, 'node_modules/@grafana')), "The command depends on Grafana's packages");
  const perftrends = (...args: string[]) =>
    JSON.parse(run(join(home, 'node_modules/.bin/perftrends'), [...args, '--format', 'json'], home));
  const [{ job }] = perftrends('index', logs, 'index').jobs;
  const seriesOf = (source: string) =>
    perftrends('query', source, '--job', job, '--metric', 'ResourceUsageSummary*').series;
  const fromIndex = seriesOf('index');
  assert.ok(fromIndex.length > 0, `${job} has no resource usage`);
  assert.deepEqual(fromIndex, seriesOf(logs));
  checkLibrary(home);
  console.log(`Installed from ${from}, it indexed ${job} and found ${fromIndex.length} series.`);
}

/** The manual's example must type-check against the installed package, and run on the demo. */
function checkLibrary(home: string): void {
  const [, example] = /```ts\n(.*?)```/s.exec(readFileSync('docs/command-line.md', 'utf8')) ?? [];
  writeFileSync(join(home, 'example.mts'), example.replace("'demo'", JSON.stringify(demo)));
  const options = ['--strict', '--skipLibCheck', '--module', 'nodenext', '--target', 'es2023'];
  run(resolve('node_modules/.bin/tsc'), [...options, 'example.mts'], home);
  assert.match(run(process.execPath, ['example.mjs'], home), /^[\d.]+\n\{\s+changes/);
}

const [given] = process.argv.slice(2);
const demo = tempDir();
await writeDemo(demo);
const logs = given ? resolve(given) : demo;
checkZip();
const packed = tempDir();
run('npm', ['pack', '--silent', '--pack-destination', packed]);
checkInstall(join(packed, `perftrends-${version}.tgz`), logs);
checkInstall(`git+${pathToFileURL('.').href.replace(/\/$/, '')}`, logs);
