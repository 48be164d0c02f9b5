// Runs a TypeScript program of this repository: node scripts/run.mjs FILE [ARG...]
import { build } from 'esbuild';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const [entry] = process.argv.splice(2, 1);
const outfile = resolve('.cache/run', `${entry.replaceAll(/\W/g, '-')}.mjs`);
await build({ entryPoints: [entry], outfile, bundle: true, packages: 'external', platform: 'node', format: 'esm' });
await import(pathToFileURL(outfile).href);
