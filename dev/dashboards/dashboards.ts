import { check } from './check';
import { compare } from './compare';
import { descheduler } from './descheduler';
import { incident } from './incident';
import { overview } from './overview';
import { profile } from './profile';
import { trends } from './trends';

/** By their paths. `npm run generate:dashboards` writes them there. */
export const DASHBOARDS = Object.entries({ overview, incident, profile, trends, check, compare, descheduler }).map(
  ([name, dashboard]) => [`src/dashboards/${name}.json`, dashboard] as const
);
