import { format, resolveConfig } from 'prettier';
import { GAUGES } from '../../src/alerting/gauges';
import { LIMITS } from '../../src/model/limits';
import { MIB } from '../../src/model/units';
import { readComments, type Commented } from './comments';
import { flagsReference } from './flags';
import { settingsReference } from './settings';
import { code, table } from './table';

export const REFERENCE_PAGE = 'docs/reference.md';

function limitsReference(comments: Commented): string {
  const rows = Object.entries(LIMITS).map(([key, limit]) => [
    comments.at(key).comment.split(/(?<=\.) /)[0],
    key.endsWith('Bytes') ? `${limit / MIB} MiB` : limit.toLocaleString('en'),
  ]);
  return `## Limits

Input past a limit is refused with a message. An artifact that is refused costs only itself.

${table(['What', 'Limit'], rows)}`;
}

const metricsReference = () => `## Metrics

[\`serve\`](serve.md) exports these gauges.

${table(
  ['Gauge', 'Meaning'],
  Object.entries(GAUGES).map(([name, help]) => [code(name), help])
)}`;

export async function referencePage(): Promise<string> {
  const exported = readComments(['src/model/config.ts', 'src/model/limits.ts']);
  const sections = [
    '# Reference\n\n<!-- `npm run generate:reference` writes this page. -->',
    flagsReference(),
    settingsReference(exported('src/model/config.ts', 'Config')),
    limitsReference(exported('src/model/limits.ts', 'LIMITS')),
    metricsReference(),
  ];
  return format(sections.join('\n\n'), { ...(await resolveConfig(REFERENCE_PAGE)), parser: 'markdown' });
}
