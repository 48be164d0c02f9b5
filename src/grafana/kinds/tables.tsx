/** The kinds whose panel is their sheet, and whose editor is a few shared rows. */
import React from 'react';
import { counted } from '../../answers/columns';
import { explainNames, namesSheet } from '../../answers/names';
import { listRuns, runsSheet } from '../../answers/runs';
import { checkSlos, sloSheet, sloStatusText } from '../../answers/slo';
import { firstOfEach, seriesTitle } from '../../answers/wording';
import type { SloRow } from '../../series/slos';
import { Row } from '../editor/fields';
import { JobField } from '../editor/queryFields';
import { RunSelectionRows } from '../editor/runSelectionRows';
import { SeriesEditor } from '../editor/selectionRows';
import { runAnnotations } from '../frames/annotations';
import { briefSheet, seriesInBrief } from '../frames/brief';
import { sheetFrames } from '../frames/sheetFrame';
import { tallyFrames } from '../frames/summaries';
import { missingJob, missingJobOrMetric, type EditorProps, type QueryKind } from './queryKind';

export const slo: QueryKind = {
  kind: 'slo',
  label: 'SLOs',
  description: 'Headroom and breaches',
  Editor: SeriesEditor,
  layouts: ['brief', 'summary'],
  alertable: true,
  missing: missingJob,
  async run(panel, query) {
    const answer = await checkSlos(panel.engine, query, panel.scope);
    // ClusterLoader2 reports some measurements under two metrics.
    const distinct = firstOfEach(answer.rows, ({ job, labels, stat, value, breaches }) => [
      job,
      labels,
      stat,
      value,
      breaches,
    ]);
    if (query.layout === 'summary') {
      const current = distinct.filter(({ runsSince }) => runsSince === 0);
      const count = current.filter((row) => sloStatusText(row) === 'breached').length;
      return tallyFrames({ ...answer, count, among: [current.length, 'series with an SLO'], alarm: 'red' });
    }
    const full = sloSheet(answer);
    const latest = { title: 'Open the latest run', field: 'runLink', url: ({ run }: SloRow) => run.link };
    const brief = () =>
      briefSheet({ ...full, rows: distinct }, [
        { title: 'Status', width: 105 },
        'Headroom',
        ...seriesInBrief(full.rows, query),
        { title: 'Latest', link: latest },
        'Limit',
        {
          title: 'Breaches',
          type: undefined,
          value: ({ breaches, runs }) => `${breaches} of ${counted(runs, 'run')}`,
          width: 130,
        },
      ]);
    return sheetFrames('SLOs', query.layout === 'brief' ? brief() : full, { panel, query }, answer.warnings);
  },
};

export const runs: QueryKind = {
  kind: 'runs',
  label: 'Runs',
  description: 'Results and versions of runs',
  Editor: RunsEditor,
  layouts: ['summary'],
  missing: missingJob,
  async run(panel, query) {
    const answer = await listRuns(panel.engine, query, panel.scope);
    if (query.layout === 'summary') {
      const results = answer.runs
        .map(({ run }) => run.result)
        .filter((result) => result !== 'running' && result !== 'unknown');
      const count = results.filter((result) => result !== 'success').length;
      return tallyFrames({
        ...answer,
        count,
        among: [results.length, 'runs with a recorded outcome'],
        alarm: 'orange',
        unjudged: [],
      });
    }
    return sheetFrames('Runs', runsSheet(answer.runs.toReversed()), { panel, query }, answer.warnings);
  },
  annotate: async ({ engine, scope }, query) => [
    runAnnotations((await listRuns(engine, query, scope)).runs, query.marks),
  ],
};

export const names: QueryKind = {
  kind: 'names',
  label: 'Names',
  description: 'The raw names in each series, and proposed rules',
  Editor: (props) => <SeriesEditor {...props} onMetrics={(metrics) => props.onChange({ metrics })} />,
  layouts: ['brief'],
  missing: missingJobOrMetric,
  async run(panel, query) {
    const answer = await explainNames(panel.engine, query, panel.scope);
    const full = namesSheet(answer);
    const brief = () =>
      briefSheet(full, [
        { title: 'Series', value: ({ labels }) => seriesTitle({ labels }) },
        ...seriesInBrief(full.rows).slice(1),
        ...['Metric', 'Rules', 'Proposed rule', 'Members', 'Raw names'],
      ]);
    return sheetFrames('Names', query.layout === 'brief' ? brief() : full, { panel, query }, answer.warnings);
  },
};

function RunsEditor(props: EditorProps) {
  const { query, onChange } = props;
  return (
    <>
      <Row>
        <JobField {...props} />
      </Row>
      <RunSelectionRows
        {...props}
        value={query.runs}
        onChange={(patch) => onChange({ runs: { ...query.runs, ...patch } })}
      />
    </>
  );
}
