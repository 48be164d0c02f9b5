/** What our own plumbing saves. Each piece must save a tenth of the work that it serves, or give way to a library. */
import { range } from 'd3-array';
import { build } from 'esbuild';
import { resolve } from 'node:path';
import { nativeTwins } from '../../../scripts/nativeTwins.mjs';
import { tempDir } from '../../support/tempDir';
import { atLeast, type Row } from '../printRows';
import { childCost, type Cost } from './childCost';
import { writeFleetTree } from './fleetTree';
import { middle } from './indexing';

const ROUNDS = 3;

interface Piece {
  name: string;
  module: RegExp;
  /** The code that takes the module's place. */
  standIn: string;
  entry: string;
  args(): string[];
  measure?: keyof Cost;
}

function piecesFor(large: string, small: string): Piece[] {
  const indexing = (tree: string) => ({
    entry: 'src/cli/main.ts',
    args: () => ['index', tree, tempDir(), '--threads', '1'],
  });
  const isNode20 = process.versions.node.startsWith('20.');
  return [
    {
      name: 'A first index without our Parquet encoders',
      module: /writeParquet\.ts$/,
      standIn: `export * from './dev/bench/index/libraryParquet'`,
      ...indexing(large),
    },
    {
      name: 'A first index without our settings for V8',
      module: /tuneV8\.ts$/,
      standIn: 'export function capYoungGeneration() {} export function compileLess() {}',
      ...indexing(large),
      measure: isNode20 ? 'cpuSeconds' : 'peakMegabytes',
    },
    {
      name: 'A first index of small files that names the rows of each run anew',
      module: /knownRows\.ts$/,
      standIn: `export class KnownRows {
        constructor(namer) { this.namer = namer; this.known = new Map(); }
        group(table) {
          return this.namer.group(table).map(({ labels, rows }) => {
            const key = JSON.stringify(labels);
            return { rows, named: this.known.get(key) ?? this.known.set(key, { labels, series: [] }).get(key) };
          });
        }
      }`,
      ...indexing(small),
    },
    {
      name: 'An abandoned chart whose shared loads are never cancelled',
      module: /sharedLoads\.ts$/,
      standIn: `export class SharedLoads {
        running = new Map();
        join(key, start) {
          const { running } = this;
          return running.get(key) ?? running.set(key, start().finally(() => running.delete(key))).get(key);
        }
      }`,
      entry: 'dev/bench/index/abandonedChart.ts',
      args: () => [large],
    },
  ];
}

/** Builds a program, perhaps with a stand-in for one of its modules. */
async function programOf(entry: string, { module = /^$/, standIn }: Partial<Piece> = {}): Promise<string> {
  const outdir = resolve('.cache/plumbing', (entry + module.source).replace(/\W/g, ''));
  await build({
    entryPoints: { main: entry },
    outdir,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    plugins: [
      nativeTwins,
      {
        name: 'stand-in',
        setup: ({ onLoad }) => onLoad({ filter: module }, () => ({ contents: standIn, resolveDir: resolve() })),
      },
    ],
  });
  return `${outdir}/main.mjs`;
}

export async function plumbingRows(tree: string): Promise<Row[]> {
  const small = tempDir();
  writeFleetTree(small, 20, 50);
  const rows: Row[] = [];
  for (const piece of piecesFor(tree, small)) {
    const { name, entry, args, measure = 'cpuSeconds' } = piece;
    const [whole, without] = [await programOf(entry), await programOf(entry, piece)];
    const costOf = (program: string) => childCost([program, ...args()])[measure];
    const ratio = middle(range(ROUNDS), () => costOf(without) / costOf(whole));
    rows.push(atLeast(`${name}, ${measure === 'cpuSeconds' ? 'CPU' : 'memory'} as a multiple`, ratio, 1.1));
  }
  return rows;
}
