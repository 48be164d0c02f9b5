// npm run generate:dashboards
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { DASHBOARDS } from './dashboards';

for (const [filepath, dashboard] of DASHBOARDS) {
  const text = await format(JSON.stringify(dashboard), { ...(await resolveConfig(filepath)), filepath });
  writeFileSync(filepath, text);
  // A Helm chart can read nothing outside its own folder.
  writeFileSync(join('deploy/chart/files/dashboards', basename(filepath)), text);
}
