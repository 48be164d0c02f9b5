// npm run check:grafana-api
// Checks that every Grafana API that the plugin uses exists in the oldest supported packages and in the newest.
import { spawnSync } from 'node:child_process';
import { dependencies } from '../../src/plugin.json';

const PACKAGES = ['@grafana/data', '@grafana/ui', '@grafana/runtime'];
const oldest = dependencies.grafanaDependency.replace('>=', '');

for (const version of [oldest, 'latest']) {
  const target = PACKAGES.map((name) => `${name}@${version}`).join(',');
  const args = ['--yes', '@grafana/levitate@0.17', 'is-compatible', '--path', 'src/module.ts', '--target', target];
  const { status, stdout, stderr } = spawnSync('npx', args, { encoding: 'utf8' });
  console.log(stdout + stderr);
  // Levitate reports success even for a package that it could not read.
  if (status !== 0 || /Could not process|Skipping package/.test(stdout + stderr)) {
    console.error(`The plugin is not shown to be compatible with Grafana's ${version} packages.`);
    process.exitCode = 1;
  }
}
