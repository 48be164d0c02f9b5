import { build, type Plugin } from 'esbuild';
import { glob } from 'glob';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rename } from 'node:fs/promises';
import { resolve } from 'node:path';

const CACHE = resolve('.cache/preview');

/** esbuild gives `.mjs` files Node's rules for default imports, which Grafana's packages are not written for. */
const grafanaAsPlainModules: Plugin = {
  name: 'grafana-as-plain-modules',
  setup(bundler) {
    const DISGUISE = '.as.js';
    bundler.onResolve({ filter: /^@grafana\/|\.mjs$/ }, async ({ path, pluginData, kind, resolveDir }) => {
      if (pluginData) {
        return undefined;
      }
      const found = await bundler.resolve(path, { kind, resolveDir, pluginData: true });
      return /@grafana.*\.mjs$/.test(found.path) ? { ...found, path: found.path + DISGUISE } : found;
    });
    bundler.onLoad({ filter: /\.mjs\.as\.js$/ }, async ({ path }) => ({
      contents: await readFile(path.slice(0, -DISGUISE.length)),
    }));
  },
};

/** Bundles the page with Grafana's packages, unless that was done for these sources. Returns the script's path. */
export async function bundleHost(): Promise<string> {
  const hash = createHash('sha256');
  const sources = await glob(['dev/preview/{host/**,bootData.ts,bundleHost.ts}', 'package-lock.json'], {
    nodir: true,
  });
  for (const source of sources.sort()) {
    hash.update(await readFile(source));
  }
  const script = resolve(CACHE, `${hash.digest('hex').slice(0, 16)}.js`);
  if (!existsSync(script)) {
    // Another preview may be starting too, and must not find half a file.
    const outfile = resolve(CACHE, `${process.pid}.js`);
    await build({
      entryPoints: ['dev/preview/host/main.tsx'],
      bundle: true,
      minify: true,
      outfile,
      tsconfigRaw: {},
      // The page links the few style sheets that it needs.
      loader: { '.css': 'empty' },
      // Without `define`, UMD packages would register with the AMD loader that is there for the plugin.
      define: { define: 'undefined', global: 'window', 'process.env.NODE_ENV': '"production"' },
      alias: {
        // The flame graph brings a React of its own, and a page can have only one.
        react: 'react',
        'react-router-dom-v5-compat': 'react-router-dom',
        '@grafana/plugin-compat/datasources': './dev/preview/host/services/pluginCompat.ts',
        '@grafana/assistant': './dev/preview/host/services/assistant.ts',
      },
      plugins: [grafanaAsPlainModules],
      logLevel: 'error',
    });
    await rename(outfile, script);
  }
  return script;
}
