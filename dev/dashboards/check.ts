import type { QueryInput } from '../../src/model/query';
import { AD_HOC, choice, dashboard, linkTo, SEVERAL, summaryLine, table, textBox, WITH_THE_RANGE } from './parts';

const jobs = ['$job'];
const filters = [
  { label: 'pull', values: ['$pull'] },
  { label: 'id', values: ['$run'] },
];
const checked: QueryInput = {
  kind: 'check',
  jobs,
  metrics: ['$metric'],
  comparison: { new: { jobs: ['$new_job'], filters } },
};

export const check = dashboard('Check', {
  description: "A pull request's runs, or the newest run, against what the job's history says is normal.",
  links: [linkTo('Overview', ['job', 'filters']), linkTo('Trends', ['job', 'filters'])],
  variables: [
    choice('job', 'Job', 'jobs', {}, { description: 'The job whose history judges.' }),
    choice('metric', 'Metric', 'metrics', { jobs, runs: { last: 20 } }, { ...SEVERAL, ...WITH_THE_RANGE }),
    AD_HOC,
    textBox('new_job', 'New job', 'The job that ran the new runs, if it is another.'),
    textBox('pull', 'Pull request', 'Its number. The runs of its newest push are checked.'),
    textBox('run', 'Run', 'The id of the run to check. By default, the newest in the time range that has finished.'),
  ],
  panels: [
    summaryLine(checked),
    table(
      {
        title: 'Each measurement, worst first',
        description:
          'Detectable is the smallest change for the worse that this check could have seen. A series is too noisy where a doubling would not have been.',
      },
      [24, 16],
      checked
    ),
  ],
});
