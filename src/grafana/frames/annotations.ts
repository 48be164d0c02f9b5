import { FieldType, textUtil, type DataFrame } from '@grafana/data';
import { groups } from 'd3-array';
import { noteOn, type ChangeRow } from '../../answers/changes';
import type { RunRow } from '../../answers/runs';
import { verdictText } from '../../answers/wording';
import { formatDelta } from '../../model/formatNumbers';
import type { Query } from '../../model/query';
import { describeSeries } from '../../series/series';
import { keepingEscapes } from './keepEscapes';
import { formatQuantity, tableFrame } from './tableFrame';

/** More make a tooltip taller than its panel. */
const LINES_PER_ANNOTATION = 5;

export interface Annotation {
  time: number;
  title: string;
  lines: string[];
  tags: string[];
  links: Array<[label: string, url: string | undefined]>;
}

export function annotationFrame(annotations: Annotation[]): DataFrame {
  return tableFrame('annotations', annotations, [
    { name: 'time', type: FieldType.time, value: ({ time }) => time },
    { name: 'title', value: ({ title }) => title },
    { name: 'text', value: htmlOf },
    { name: 'tags', value: ({ tags }) => tags.join(',') },
  ]);
}

/** Grafana shows an annotation's text as HTML. */
function htmlOf({ lines, links }: Annotation): string {
  const anchors = links.flatMap(([label, url]) =>
    url
      ? `<a href="${textUtil.escapeHtml(textUtil.sanitizeUrl(keepingEscapes(url)))}" target="_blank" rel="noreferrer">${label}</a>`
      : []
  );
  return [...lines.map(textUtil.escapeHtml), anchors.join(' · ')].filter(Boolean).join('<br>');
}

/** One mark for the changes that began together, named after the worst of them. */
export function changeAnnotations(rows: ChangeRow[]): DataFrame {
  return annotationFrame(
    groups(rows, ({ job, firstRun }) => `${job} ${firstRun.id}`).map(([, together]) => {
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
        tags: [verdictText(worst), worst.job],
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

/** Marks failed runs, and runs that tested a new version. */
export function runAnnotations(rows: RunRow[], marks: Query['marks']): DataFrame {
  return annotationFrame(
    rows.flatMap(({ job, run, outcome, versionChange }) => {
      const mark = (title: string, line: string, tag: string): Annotation => ({
        time: run.start,
        title,
        lines: [line],
        tags: [tag, job],
        links: [['Open the run', run.link]],
      });
      const { from, to } = versionChange ?? {};
      return [
        ...(run.result === 'failure' && marks !== 'versions'
          ? [mark('Failed run', `Run ${run.id} ${outcome}.`, 'failed')]
          : []),
        ...(versionChange && marks !== 'failures'
          ? [mark('Version change', `Run ${run.id} went from ${from} to ${to}.`, 'version')]
          : []),
      ];
    })
  );
}
