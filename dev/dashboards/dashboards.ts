import { compare } from './compare';
import { descheduler } from './descheduler';
import { overview } from './overview';
import { trends } from './trends';

/** By their paths. `npm run generate:dashboards` writes them there. */
export const DASHBOARDS = Object.entries({ overview, trends, compare, descheduler }).map(
  ([name, dashboard]) => [`src/dashboards/${name}.json`, dashboard] as const
);
