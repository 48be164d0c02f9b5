import { build } from 'esbuild';
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { nativeTwins } from './nativeTwins.mjs';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
// Every command loads these, and finding their hundreds of modules would be most of its start-up.
const BUNDLED = [
  'zod',
  'd3-array',
  'htmlparser2',
  'hyparquet',
  'hyparquet-writer',
  '@exodus/bytes',
  'papaparse',
  'picomatch',
  'commander',
  'csv-stringify',
  'fastest-levenshtein',
  'lru-cache',
  'p-limit',
  'p-retry',
  'quickselect',
  're2js',
];

rmSync('lib', { recursive: true, force: true });
await build({
  entryPoints: {
    perftrends: 'src/cli/main.ts',
    program: 'src/cli/program.ts',
    index: 'src/index.ts',
    indexThread: 'src/indexer/threads/indexThread.ts',
    serveThread: 'src/server/serveThread.ts',
  },
  outdir: 'lib',
  outExtension: { '.js': '.mjs' },
  bundle: true,
  // Keeps dynamic imports lazy, so that a query does not load the server or the cloud clients.
  splitting: true,
  external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !BUNDLED.includes(name)),
  // Its Node build keeps large strings off the heap, which forces full collections and slows indexing by a sixth.
  alias: { '@exodus/bytes/encoding-browser.js': './node_modules/@exodus/bytes/encoding-browser.browser.js' },
  plugins: [nativeTwins],
  // For commander, which is CommonJS and requires Node's own modules.
  banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
  // Less text is less to compile at each start. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  platform: 'node',
  format: 'esm',
  target: 'node20',
});
chmodSync('lib/perftrends.mjs', 0o755);
