import type { QueryInput } from '../../src/model/query';
import { choice, dashboard, flameGraph, linkTo, summaryLine, textBox, WITH_THE_RANGE } from './parts';

const jobs = ['$job'];
const chosen: QueryInput = {
  kind: 'profile',
  jobs,
  metrics: ['$profile'],
  profile: { runs: ['$run'], baseRuns: ['$base_run'] },
};

export const profile = dashboard('Profile', {
  description: "One run's profile as a flame graph, or its difference from another run's.",
  links: [linkTo('Trends', ['job'])],
  variables: [
    choice('job', 'Job', 'jobs', {}),
    choice('profile', 'Profile', 'profiles', { jobs, runs: { last: 20 } }, WITH_THE_RANGE),
    textBox('run', 'Run', 'Its id. A point of a trend fills it in. By default, the newest in the time range.'),
    textBox('base_run', 'Base run', 'The id of a run to compare with.'),
  ],
  panels: [summaryLine(chosen), flameGraph({ title: 'Where it went' }, [24, 22], chosen)],
});
