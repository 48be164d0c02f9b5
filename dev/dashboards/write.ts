// npm run generate:dashboards
import { writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { DASHBOARDS } from './dashboards';

for (const [filepath, dashboard] of DASHBOARDS) {
  writeFileSync(filepath, await format(JSON.stringify(dashboard), { ...(await resolveConfig(filepath)), filepath }));
}
