import type { QueryInput } from '../../src/model/query';
import { AD_HOC, choice, dashboard, JOBS, linkTo, SEVERAL, table, tally, WITH_THE_RANGE } from './parts';

const jobs = ['$job'];
const changes: QueryInput = {
  kind: 'changes',
  jobs,
  stats: ['$stat'],
};

export const overview = dashboard('Overview', {
  description: 'Whether the data can be trusted, what broke, and what is over its limit.',
  links: [
    linkTo('Trends', ['job', 'filters']),
    linkTo('Check', ['job', 'filters']),
    linkTo('Compare', ['job', 'filters']),
    linkTo('Descheduler', [], false),
  ],
  variables: [
    JOBS,
    choice('stat', 'Stat', 'stats', { jobs, runs: { last: 20 } }, { ...SEVERAL, ...WITH_THE_RANGE }),
    AD_HOC,
  ],
  panels: [
    table(
      {
        title: 'Can the data be trusted?',
        description: 'Jobs that fail or have gone silent, and series that measure nothing.',
      },
      [24, 6],
      { kind: 'health', jobs }
    ),
    tally({ title: 'Open incidents' }, 8, { kind: 'incidents', jobs }),
    tally({ title: 'SLOs breached now' }, 8, { kind: 'slo', jobs }),
    tally({ title: 'Failed runs', description: 'Among the last ten of each job.' }, 8, {
      kind: 'runs',
      jobs,
      runs: { last: 10 },
    }),
    table(
      {
        title: 'Incidents, most urgent first',
        description: 'What broke, once for each cause. A title opens its charts and suspects.',
      },
      [24, 10],
      { kind: 'incidents', jobs }
    ),
    table(
      {
        title: 'What changed, worst first',
        description: 'Lasting shifts, each at the stat that moved most.',
      },
      [24, 10],
      changes
    ),
    table(
      {
        title: 'SLOs, least headroom first',
        description: 'The latest run of each job against the limits. Breaches are counted over the time range.',
      },
      [24, 8],
      { kind: 'slo', jobs }
    ),
    table(
      {
        title: 'Recent runs',
        description: 'The last twenty of each job. A run that failed with results stays in every trend.',
      },
      [24, 9],
      { kind: 'runs', jobs, runs: { last: 20 } }
    ),
  ],
});
