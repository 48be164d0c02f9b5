import type { QueryInput } from '../../src/model/query';
import { AD_HOC, chart, dashboard, flameGraph, JOBS, linkTo, marks, table, textBox } from './parts';
import { TREND_STYLE } from './trends';

type Part = NonNullable<QueryInput['incidents']>['part'];

const part = (name: Part): QueryInput => ({
  kind: 'incidents',
  jobs: ['$job'],
  incidents: { id: '$incident', part: name },
});

export const incident = dashboard('Incident', {
  description: 'One incident: what moved, what may have caused it, and how to record a decision.',
  links: [linkTo('Overview', ['job', 'filters'], false)],
  variables: [JOBS, textBox('incident', 'Incident', 'Its id. A link from Overview fills it in.'), AD_HOC],
  annotations: [marks('First bad run', 'red', true, part('list'))],
  panels: [
    table({ title: 'What broke' }, [24, 4], part('list')),
    table({ title: 'Why' }, [24, 7], part('explanation')),
    {
      ...chart(
        { title: 'The change', description: 'The runs on both sides of it, whatever the time range.' },
        [10, 13],
        [part('step')],
        {
          custom: { ...TREND_STYLE.custom, axisSoftMin: undefined },
        }
      ),
      type: 'trend',
    },
    chart({ title: 'What moved' }, [14, 13], [part('chart')], TREND_STYLE),
    table(
      {
        title: 'Suspects',
        description:
          'A difference was seen. A candidate is a commit in the range that touches a function that grew, or matches the words of the series.',
      },
      [24, 6],
      part('suspects')
    ),
    table({ title: 'Its series' }, [24, 7], part('members')),
    table(
      {
        title: 'Decide',
        description: 'Add --link and --note to say more. Commit the file, and give it to serve with --triage.',
      },
      [24, 6],
      part('decision')
    ),
    {
      ...chart(
        { title: 'Its members', description: 'The pods or nodes of one series, from the lowest to the highest.' },
        [9, 8],
        [part('spread')],
        { custom: { lineWidth: 2, axisSoftMin: 0 }, defaults: { noValue: 'Each series has one member' } }
      ),
      type: 'trend',
    },
    table({ title: 'Functions that grew' }, [15, 8], part('functions')),
    flameGraph(
      { title: 'The profile, before and after', description: 'Red takes a larger share after the change.' },
      [24, 14],
      part('flame')
    ),
  ],
});
