/** What our own plumbing saves. Each piece must save a tenth of a first index, or give way to a library. */
import { range } from 'd3-array';
import { build } from 'esbuild';
import { resolve } from 'node:path';
import { tempDir } from '../../support/tempDir';
import { atLeast, type Row } from '../printRows';
import { childCost } from './childCost';
import { middle } from './indexing';

const ROUNDS = 3;

/** For each piece, its module and what stands in for it. */
const STAND_INS: Record<string, [module: RegExp, code: string]> = {
  'our Parquet encoders': [
    /writeParquet\.ts$/,
    `export * from ${JSON.stringify(resolve('dev/bench/index/libraryParquet.ts'))}`,
  ],
  "our settings for V8's compiler": [
    /tuneV8\.ts$/,
    'export function capYoungGeneration() {} export function compileLess() {}',
  ],
};

async function commandWith(name: string, [filter, contents]: [RegExp, string] = [/^$/, '']): Promise<string> {
  const outdir = resolve('.cache/plumbing', name.replace(/\W/g, ''));
  await build({
    entryPoints: ['src/cli/main.ts'],
    outdir,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    plugins: [
      {
        name: 'stand-in',
        setup({ onLoad, onResolve }) {
          onLoad({ filter }, () => ({ contents, resolveDir: resolve() }));
          onResolve({ filter: /^\.\/unpack$/ }, () => ({ path: resolve('src/node/unpack.ts') }));
        },
      },
    ],
  });
  return `${outdir}/main.mjs`;
}

export async function plumbingRows(tree: string): Promise<Row[]> {
  const cpuOf = (command: string) => childCost([command, 'index', tree, tempDir(), '--threads', '1']).cpuSeconds;
  const whole = await commandWith('whole');
  const rows: Row[] = [];
  for (const [name, standIn] of Object.entries(STAND_INS)) {
    const without = await commandWith(name, standIn);
    const ratio = middle(range(ROUNDS), () => cpuOf(without) / cpuOf(whole));
    rows.push(atLeast(`First index without ${name}, CPU as a multiple`, ratio, 1.1));
  }
  return rows;
}
