import { build } from 'esbuild';
import { chmodSync, rmSync } from 'node:fs';

rmSync('lib', { recursive: true, force: true });
await build({
  entryPoints: { perftrends: 'src/cli/main.ts' },
  outdir: 'lib',
  outExtension: { '.js': '.mjs' },
  bundle: true,
  // Keeps dynamic imports lazy, so that a query does not load the server or the cloud clients.
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
});
chmodSync('lib/perftrends.mjs', 0o755);
