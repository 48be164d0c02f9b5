import React from 'react';
import { findHealth, healthSheet, healthSummary, needsAttention, problemsOf } from '../../answers/health';
import { Row } from '../editor/fields';
import { JobField } from '../editor/queryFields';
import { briefSheet, jobColumn } from '../frames/brief';
import { sheetFrames } from '../frames/sheetFrame';
import { tallyFrames } from '../frames/summaries';
import { missingJob, type QueryKind } from './queryKind';

export const health: QueryKind = {
  kind: 'health',
  label: 'Health',
  description: 'Jobs that fail or are silent, and broken series',
  Editor: (props) => (
    <Row>
      <JobField {...props} />
    </Row>
  ),
  layouts: ['brief', 'summary'],
  missing: missingJob,
  async run(panel, query) {
    const answer = await findHealth(panel.engine, query, panel.scope);
    const { jobs, warnings } = answer;
    const troubled = jobs.filter(needsAttention);
    if (query.layout === 'summary') {
      const live = jobs.filter(({ state }) => state !== 'retired').length;
      const among: [number, string] = [live, live === 1 ? 'job' : 'jobs'];
      return tallyFrames({ count: troubled.length, among, alarm: 'orange', unjudged: [], warnings });
    }
    const full = healthSheet(answer);
    if (query.layout === 'full') {
      return sheetFrames('Health', full, { panel, query }, warnings);
    }
    // A row for each problem, since a cell does not wrap.
    const rows = troubled.flatMap((job) => problemsOf(job).map((problem) => ({ ...job, problem })));
    const brief = briefSheet<(typeof rows)[number]>({ ...full, rows }, [
      'State',
      jobColumn(rows),
      { title: 'Problem', value: ({ problem }) => problem, minWidth: 400 },
    ]);
    const proposals = answer.aliases.map(({ jobs: joined }) => ({
      message: `An alias could join ${joined.join(' and ')}.`,
    }));
    return sheetFrames(
      'Health',
      brief,
      { panel, query },
      [...proposals, ...warnings],
      jobs.length > 0 ? healthSummary(jobs) : undefined
    );
  },
};
