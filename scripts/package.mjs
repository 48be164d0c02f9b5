// Zips dist/ as Grafana expects a plugin: inside one folder that is named after its id.
import { zipSync } from 'fflate';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';

const { id, info } = JSON.parse(readFileSync('dist/plugin.json', 'utf8'));
const files = readdirSync('dist', { recursive: true }).filter((path) => statSync(join('dist', path)).isFile());
const entries = files.map((path) => [`${id}/${path.replaceAll(sep, '/')}`, readFileSync(join('dist', path))]);
const zip = `${id}-${info.version}.zip`;
writeFileSync(zip, zipSync(Object.fromEntries(entries)));
console.log(zip);
