import type { DataFrame } from '@grafana/data';
import { extent, sort } from 'd3-array';
import { checkSheet } from '../../answers/check';
import { counted } from '../../answers/columns';
import type { Sheet } from '../../answers/kind';
import { firstOfEach } from '../../answers/wording';
import { checkRuns, type Check } from '../../check/check';
import type { CheckRow } from '../../check/rows';
import { assumptionOf, headlineOf, powerText } from '../../check/wording';
import type { Query } from '../../model/query';
import { functionsText } from '../../series/runProfiles';
import { briefSheet, seriesInBrief } from '../frames/brief';
import { withNotice } from '../frames/notices';
import { coloured, sheetFrames } from '../frames/sheetFrame';
import { tableFrame } from '../frames/tableFrame';
import { RUNS_AROUND, type ChartTarget } from '../frames/trendLink';
import type { PanelContext } from './queryKind';

export async function checkFrames(panel: PanelContext, query: Query): Promise<DataFrame[]> {
  const answer = await checkRuns(panel.engine, query, panel.scope);
  if (query.layout === 'summary') {
    return [verdictFrame(answer)];
  }
  const full = chartingBothSides(answer, query);
  const sheet = query.layout === 'brief' ? inBrief(full) : full;
  const whyEmpty = `${headlineOf(answer)}.`;
  const frames = await sheetFrames('Check', sheet, { panel, query }, answer.warnings, whyEmpty);
  const told = [whyEmpty, functionsText(answer.profiles), powerText(answer), assumptionOf(answer)]
    .filter(Boolean)
    .join(' ');
  return withNotice(frames, { severity: 'info', text: told });
}

function verdictFrame(answer: Check): DataFrame {
  const { verdict, newRuns, baseRuns } = answer;
  const judged = newRuns.length === 1 ? `Run ${newRuns[0].id}` : counted(newRuns.length, 'new run');
  const headline = headlineOf(answer);
  const config = coloured({ [headline]: { pass: 'green', fail: 'red', undecided: 'orange' }[verdict] });
  return tableFrame(
    'Summary',
    [null],
    [
      { name: 'Verdict', value: () => headline, config },
      {
        name: 'Runs',
        value: () => `${judged} against ${counted(baseRuns.length, 'base run')}`,
        links: [{ title: 'Open the newest run', field: 'runLink', url: () => newRuns.at(-1)?.link }],
      },
    ]
  );
}

/** A pull request's runs are often of another job, and later than the base's, and a row's chart must draw them too. */
function chartingBothSides(answer: Check, { comparison }: Query): Sheet<CheckRow> {
  const sheet = checkSheet(answer);
  const [from = 0, to = 0] = extent([...answer.baseRuns.slice(-RUNS_AROUND), ...answer.newRuns], ({ start }) => start);
  const otherJobsOf = (row: CheckRow) => comparison.new.jobs.filter((job) => job !== row.job);
  const columns = sheet.columns.map(({ chart, ...column }) => ({
    ...column,
    chart:
      chart && ((row: CheckRow): ChartTarget => ({ ...chart(row), otherJobs: otherJobsOf(row), span: [from, to] })),
  }));
  return { ...sheet, columns };
}

function inBrief(sheet: Sheet<CheckRow>): Sheet<CheckRow> {
  const ordered = sort(sheet.rows, ({ verdict, delta }) => (verdict === 'same' ? -Math.abs(delta ?? 0) : -Infinity));
  const rows = firstOfEach(ordered, ({ metric, labels, unit, verdict }) => [metric, labels, unit, verdict]);
  return briefSheet({ ...sheet, rows }, [
    'Verdict',
    ...['Delta', ...seriesInBrief(rows), 'Base', 'New'],
    { title: 'Detectable', width: 110 },
    'Reason',
  ]);
}
