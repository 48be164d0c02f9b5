import type { DataFrame } from '@grafana/data';
import { groups } from 'd3-array';
import { formatDelta } from '../../model/formatNumbers';
import type { ChangeRow } from '../../answers/changes';
import { describeSeries } from '../../series/series';
import { annotationFrame } from './annotationFrame';
import { coloured, countColumn, percentColumn, runColumn, seriesColumns, shortCommit, timeColumn } from './columns';
import { formatQuantity, quantityColumn, tableFrame } from './tableFrame';
import { trendLink, type LinkContext } from './trendLink';

const VERDICT_COLOURS = { regression: 'red', improvement: 'green', change: 'orange' };
const LINES_PER_ANNOTATION = 5;

export function changesTable(rows: ChangeRow[], panel: LinkContext): DataFrame {
  const trend = trendLink<ChangeRow>(panel, ({ firstRun }) => firstRun.start);
  return tableFrame('Changes', rows, [
    { name: 'Verdict', value: verdictOf, config: coloured(VERDICT_COLOURS), width: 115 },
    percentColumn('Change', ({ delta }) => delta),
    ...seriesColumns(rows, trend),
    quantityColumn('Before', rows, ({ before }) => before),
    quantityColumn('After', rows, ({ after }) => after),
    timeColumn('Since', ({ firstRun }) => firstRun.start),
    {
      name: 'Commits',
      value: commitsOf,
      links: [{ title: 'Open the commit range', field: 'commitsLink', url: ({ suspects }) => suspects.link }],
      width: 205,
      optional: true,
    },
    runColumn('First run', 'firstRunLink', ({ firstRun }) => firstRun),
    runColumn('Previous run', 'previousRunLink', ({ previousRun }) => previousRun),
    runColumn('Confirmed by', 'confirmedRunLink', ({ confirmedRun }) => confirmedRun),
    countColumn('Group', ({ group }) => group),
    { name: 'Note', value: noteOn, config: { custom: { minWidth: 240 } }, optional: true },
  ]);
}

function verdictOf({ verdict, accepted }: ChangeRow): string {
  return accepted ? 'accepted' : verdict;
}

function commitsOf({ suspects: { good, bad, sameCommit } }: ChangeRow): string | undefined {
  return sameCommit ? 'same commit' : good.commit && bad.commit && `${shortCommit(good)}…${shortCommit(bad)}`;
}

function noteOn({ shape, suspects: { good, bad, uncertain, sameCommit } }: ChangeRow): string {
  return [
    shape === 'drift' && 'A slow drift.',
    uncertain && `It began after run ${good.id}, by run ${bad.id}.`,
    sameCommit && 'The commit did not change.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** One mark for the changes that began together, named after the worst of them. */
export function changeAnnotations(rows: ChangeRow[]): DataFrame {
  return annotationFrame(
    groups(rows, ({ group }) => group).map(([, together]) => {
      const [worst] = together;
      const more = together.length - LINES_PER_ANNOTATION;
      return {
        time: worst.firstRun.start,
        title: `Since run ${worst.firstRun.id}`,
        lines: [
          ...together.slice(0, LINES_PER_ANNOTATION).map(describe),
          more > 0 ? `And ${more} more.` : '',
          noteOn(worst),
        ],
        tags: [verdictOf(worst), worst.job],
        links: [
          ['First run', worst.firstRun.link],
          ['Previous run', worst.previousRun.link],
          ['Commit range', worst.suspects.link],
        ],
      };
    })
  );
}

function describe(change: ChangeRow): string {
  const { before, after, unit, delta } = change;
  const size = delta === null ? '' : ` (${formatDelta(delta)})`;
  return `${describeSeries(change)}: ${formatQuantity(before, unit)} to ${formatQuantity(after, unit)}${size}`;
}
