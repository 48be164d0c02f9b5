import { caveatOf, counted, shortNames } from '../answers/columns';
import { aside, fold, numberColumns, text, type Block, type Chart, type Report, type Tone } from '../answers/report';
import type { Check } from '../check/check';
import type { CheckRow } from '../check/rows';
import {
  assumptionOf,
  deltaText,
  detectableText,
  differencesText,
  headlineOf,
  powerText,
  rowsWith,
  verdictText,
} from '../check/wording';
import { dayOf } from '../model/formatTime';
import type { Settings } from '../model/settings';
import { growthBlocks } from './ofProfiles';
import { runSpans, caveatBlocks, valueText } from './parts';

/** More would push the rest of a conversation off the screen. */
const ROWS_IN_VIEW = 10;
const MOST_CHARTS = 24;
/** A check that passes shows this many of the series that came nearest to failing. */
const PASSING_CHARTS = 4;
const NEW_RUNS_NAMED = 5;

const TONES: Record<CheckRow['verdict'] | Check['verdict'], Tone> = {
  ...{ worse: 'bad', undecided: 'unsure', better: 'good', same: 'quiet', 'too-noisy': 'quiet' },
  ...{ fail: 'bad', pass: 'good' },
};

export function checkReport(check: Check, settings: Settings): Report {
  const names = shortNames(check.rows);
  const nameOf = (row: CheckRow) => names.nameOf(row) + (row.stat === 'value' ? '' : ` ${row.stat}`);
  const troubled = [...rowsWith(check, 'worse'), ...rowsWith(check, 'undecided')];
  const [better, same] = [rowsWith(check, 'better'), rowsWith(check, 'same')];
  const lead = troubled.length > 0 ? troubled : better;
  const [inView, further] = [lead.slice(0, ROWS_IN_VIEW), troubled.slice(ROWS_IN_VIEW)];
  const gains = better.filter((row) => !inView.includes(row));
  const charted = [...lead.slice(0, MOST_CHARTS), ...same.slice(0, lead.length > 0 ? 0 : PASSING_CHARTS)];
  const differences = differencesText(check);
  const folded = (rows: CheckRow[], title: string) =>
    fold(`${rows.length} ${title}`, rows.length, tableOf(rows, nameOf));
  return {
    title: headlineOf(check),
    tone: TONES[check.verdict],
    blocks: [
      sidesOf(check, settings),
      ...(differences ? [text(differences)] : []),
      ...(inView.length > 0 ? [tableOf(inView, nameOf)] : []),
      ...aside(
        [powerText(check), assumptionOf(check), caveatOf(check.unjudged)].filter(Boolean).join(' '),
        ...names.shared
      ),
      { type: 'charts', charts: charted.filter(({ base }) => base.n > 0).map((row) => chartOf(row, nameOf(row))) },
      ...growthBlocks(check.profiles),
      ...folded(further, 'more that are worse or undecided'),
      ...folded(gains, 'better'),
      ...folded(rowsWith(check, 'too-noisy'), 'too noisy'),
      ...folded(same, 'the same'),
      ...caveatBlocks(check.unjudged, check.warnings),
    ],
  };
}

function sidesOf({ job, newRuns, baseRuns }: Check, settings: Settings): Block {
  const named = newRuns
    .slice(0, NEW_RUNS_NAMED)
    .flatMap((run, index) => [index > 0 ? ', ' : ': ', ...runSpans(run, settings)]);
  const newest = baseRuns.at(-1);
  return text(
    counted(newRuns.length, 'new run'),
    ...named,
    `${newRuns.length > NEW_RUNS_NAMED ? ' and more' : ''}. Checked against ${counted(baseRuns.length, 'run')} of ${job}`,
    ...(newest ? [', up to ', ...runSpans(newest, settings), ` of ${dayOf(newest.start)}`] : []),
    '.'
  );
}

function tableOf(rows: CheckRow[], nameOf: (row: CheckRow) => string): Block {
  return {
    type: 'table',
    columns: [
      { title: 'Verdict' },
      { title: 'Series', role: 'name' },
      ...numberColumns('Change', 'Base', 'New', 'Fails past'),
    ],
    rows: rows.map((row) => [
      { text: verdictText(row), tone: TONES[row.verdict] },
      [nameOf(row), row.reason].filter(Boolean).join(': '),
      deltaText(row),
      valueText(row.base.center, row.unit),
      valueText(row.new.center, row.unit),
      detectableText(row),
    ]),
  };
}

function chartOf(row: CheckRow, title: string): Chart {
  const { series, unit, limit, base } = row;
  const runs = series.runs.map(({ start: time }, position) => ({ time, value: series.history[position] }));
  // Without a history to speak of, the points are a sample, in no order that matters.
  const isSample = row.basis === 'spread' || row.basis === 'assumed';
  const level = base.center ?? NaN;
  const move = `${valueText(level, unit)} → ${valueText(row.new.center, unit) || 'missing'}`;
  return {
    ...{ title, unit, runs, isSample, tone: TONES[row.verdict] },
    caption: [move, deltaText(row)].filter(Boolean).join(', '),
    levels: [{ from: Math.max(0, runs.length - base.n), to: runs.length - 1, start: level, end: level }],
    fresh: series.newValues,
    limit: limit === null ? undefined : { value: limit, label: `fails past ${valueText(limit, unit)}` },
  };
}
