import type { QueryInput } from '../../src/model/query';
import { AD_HOC, choice, dashboard, JOBS, linkTo, SEVERAL, table, textBox, WITH_THE_RANGE } from './parts';

type Side = NonNullable<QueryInput['comparison']>['base'];

const jobs = ['$job'];
const releases = (descending: boolean) => ({ jobs, choices: { key: 'release', descending } });
const METHOD =
  'Medians and a Mann-Whitney test, corrected for the number of rows. Each row is shown at the stat that moved most.';
/** Ten runs are ten runs, however short the time range: only its end counts. */
const TEN = { last: 10, from: '2000-01-01' };
/** The averages over all nodes repeat what their parts show. */
const NOT_ALL_NODES = { label: 'component', operator: '!=' as const, values: ['all-nodes'] };
const whose = (label: string, variable: string) => ({ filters: [{ label, values: [variable] }] });

function comparison(title: string, description: string, base: Side, next: Side) {
  return table({ title, description: `${description} ${METHOD}`.trim() }, [24, 8], {
    kind: 'compare',
    jobs,
    metrics: ['$metric'],
    stats: ['$stat'],
    filters: [NOT_ALL_NODES],
    comparison: { base: { ...TEN, ...base }, new: { ...TEN, ...next } },
  });
}

export const compare = dashboard('Compare', {
  description: 'One group of runs against another: recent runs, versions, jobs or commits.',
  links: [
    linkTo('Overview', ['job', 'filters']),
    linkTo('Trends', ['job', 'filters']),
    linkTo('Descheduler', [], false),
  ],
  variables: [
    JOBS,
    choice('metric', 'Metric', 'metrics', { jobs, runs: { last: 20 } }, { ...SEVERAL, ...WITH_THE_RANGE }),
    choice(
      'stat',
      'Stat',
      'stats',
      { jobs, metrics: ['$metric'], runs: { last: 20 } },
      { ...SEVERAL, ...WITH_THE_RANGE }
    ),
    AD_HOC,
    choice('base_version', 'Base version', 'runValues', releases(false), WITH_THE_RANGE),
    choice('new_version', 'New version', 'runValues', releases(true), WITH_THE_RANGE),
    choice('base_job', 'Base job', 'jobs', { choices: { descending: true } }),
    choice('new_job', 'New job', 'jobs', {}),
    textBox('base_commit', 'Base commit', 'A commit, or its first characters.'),
    textBox('new_commit', 'New commit', 'A commit, or its first characters.'),
  ],
  panels: [
    comparison('The last ten runs against the ten before', '', { skip: 10 }, {}),
    comparison(
      'Versions: $new_version against $base_version',
      'The last ten runs of each version.',
      whose('release', '$base_version'),
      whose('release', '$new_version')
    ),
    comparison(
      'Jobs: $new_job against $base_job',
      'The last ten runs of each job. Jobs run on different machines, so a difference here is not a regression.',
      { jobs: ['$base_job'] },
      { jobs: ['$new_job'] }
    ),
    {
      row: 'Commits (fill in Base commit and New commit)',
      collapsed: true,
      panels: [
        comparison(
          'Commits: $new_commit against $base_commit',
          'The last ten runs of each commit.',
          whose('commit', '$base_commit'),
          whose('commit', '$new_commit')
        ),
      ],
    },
  ],
});
