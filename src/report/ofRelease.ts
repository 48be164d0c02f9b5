/** A release's notes on performance: what got worse and better, the long charts, and what came between. */
import { groups, median, range } from 'd3-array';
import { TUNING } from '../analysis/tuning';
import { caveatOf, counted } from '../answers/columns';
import { candidateText } from '../answers/incidents';
import {
  aside,
  fold,
  foldedList,
  list,
  numberColumns,
  text,
  type Block,
  type Chart,
  type Report,
  type Span,
  type Tone,
} from '../answers/report';
import { firstOfEach, seriesTitle } from '../answers/wording';
import type { Incident } from '../incidents/incident';
import { levelsText } from '../incidents/title';
import { formatDelta } from '../model/formatNumbers';
import { dayOf } from '../model/formatTime';
import type { Commit, ReleaseTag } from '../model/repository';
import type { Release, ReleaseRow } from '../release/compareReleases';
import type { Engine } from '../series/engine';
import { commitLink } from '../series/links';
import { badgeOf, caveatBlocks, valueText } from './parts';

/** A long chart takes about 12 kB. */
const MOST = { charts: 40, points: 400, tags: 12 };

const rowsWith = ({ rows }: Release, wanted: ReleaseRow['verdict']) => rows.filter(({ verdict }) => verdict === wanted);

export function releaseHeadline(release: Release): string {
  const { points, rows } = release;
  const remeasured = rowsWith(release, 'measurement').length;
  const [worse, better] = [rowsWith(release, 'worse').length, rowsWith(release, 'better').length];
  const outcome =
    rows.length > 0 ? `${worse} of ${rows.length} series got worse, and ${better} better` : 'nothing could be compared';
  return `From ${points[0].name} to ${points[1].name}, ${outcome}${remeasured > 0 ? `; the measurement of ${remeasured} changed` : ''}`;
}

export async function releaseReport(release: Release, { repository, settings }: Engine): Promise<Report> {
  const { points, rows, incidents, commits, unjudged, warnings } = release;
  const tags = (await repository?.releaseTags(MOST.tags)) ?? [];
  const otherTags = tags.filter(({ name }) => points.every((point) => point.name !== name));
  const hasManyJobs = new Set(rows.map(({ job }) => job)).size > 1;
  const distinct = firstOfEach(rows, ({ job, metric, labels, unit, verdict }) => [job, metric, labels, unit, verdict]);
  const charted = new Set(distinct.slice(0, MOST.charts));
  const blocksOf = (own: ReleaseRow[]): Block[] =>
    groups(own, ({ job }) => job).flatMap(([job, ofJob]): Block[] => [
      ...(hasManyJobs ? [text(`In ${job}:`)] : []),
      tableOf(ofJob),
      {
        type: 'charts',
        charts: ofJob.filter((row) => charted.has(row)).map((row) => longChart(row, points, otherTags)),
      },
    ]);
  const section = (title: string, verdict: ReleaseRow['verdict']): Block[] => {
    const own = rowsWith(release, verdict);
    const badge = { text: String(own.length), tone: TONES[verdict] };
    return own.length > 0
      ? [{ type: 'sections', sections: [{ id: verdict, title, badge, blocks: blocksOf(own) }] }]
      : [];
  };
  const folded = (what: string, verdict: ReleaseRow['verdict']) => {
    const own = rowsWith(release, verdict);
    return fold(`${own.length} ${what}`, own.length, ...blocksOf(own));
  };
  const repo = rows.at(0)?.history.runs.at(-1)?.repo ?? repository?.name;
  const commitSpan = (commit: Commit): Span[] => [
    { text: candidateText(commit), url: commitLink({ commit: commit.commit, repo }, settings) },
  ];
  const isUnsure = rows.length === 0 || unjudged.length > 0 || rowsWith(release, 'measurement').length > 0;
  return {
    title: releaseHeadline(release),
    tone: rowsWith(release, 'worse').length > 0 ? 'bad' : isUnsure ? 'unsure' : 'good',
    blocks: [
      text(`Each level is the median of up to ${TUNING.releaseRuns} runs at that point.`),
      ...aside(caveatOf(unjudged)),
      ...section('Got worse', 'worse'),
      ...section('Got better', 'better'),
      ...list('Incidents between the two', incidents.map(incidentSpans)),
      ...folded('whose measurement changed', 'measurement'),
      ...folded('that changed, with no better direction', 'different'),
      ...folded('that stayed the same', 'same'),
      ...foldedList(`${counted(commits.length, 'pull request')} or commits between the two`, commits.map(commitSpan)),
      ...caveatBlocks(unjudged, warnings),
    ],
  };
}

const TONES: Record<ReleaseRow['verdict'], Tone> = {
  worse: 'bad',
  better: 'good',
  different: 'unsure',
  measurement: 'unsure',
  same: 'quiet',
};

function tableOf(rows: ReleaseRow[]): Block {
  return {
    type: 'table',
    columns: [{ title: 'Series', role: 'name' }, ...numberColumns('Before', 'After', 'Change')],
    rows: rows.map((row) => [
      seriesTitle(row),
      valueText(row.before, row.unit),
      valueText(row.after, row.unit),
      formatDelta(row.delta),
    ]),
  };
}

function incidentSpans(incident: Incident): Span[] {
  const [likeliest] = incident.candidates;
  return [
    badgeOf(incident),
    ` ${dayOf(incident.since)}: ${incident.title}.`,
    ...(likeliest ? [' Perhaps ', { text: candidateText(likeliest), url: likeliest.link }, '.'] : []),
  ];
}

/** Of a long history, each point is the median of a few runs. */
function longChart(row: ReleaseRow, points: Release['points'], tags: ReleaseTag[]): Chart {
  const { history, lastRuns, before, after, unit, verdict } = row;
  const stride = Math.ceil(history.runs.length / MOST.points);
  const runs = range(0, history.runs.length, stride).map((at) => ({
    time: history.runs[at].start,
    value: median(history.values.slice(at, at + stride)) ?? null,
  }));
  const named = [
    ...points.map(({ name }, side) => ({ label: name, run: lastRuns[side], isMain: true })),
    ...tags.map(({ name, time }) => ({
      label: name,
      run: history.runs.findLastIndex(({ start }) => start <= time),
      isMain: false,
    })),
  ];
  const reach = TUNING.releaseRuns / stride;
  return {
    title: seriesTitle(row),
    caption: levelsText(row),
    tone: TONES[verdict],
    unit,
    runs,
    levels: [before, after].map((level, side) => ({
      from: Math.max(0, lastRuns[side] / stride - reach),
      to: lastRuns[side] / stride,
      start: level,
      end: level,
    })),
    marks: named
      .filter(({ run, isMain }) => isMain || (run > 0 && run < history.runs.length - 1))
      .map(({ run, ...mark }) => ({ ...mark, at: run / stride })),
  };
}
