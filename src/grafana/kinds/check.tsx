import React from 'react';
import { Row } from '../editor/fields';
import { FoldFields, MinSizeField } from '../editor/queryFields';
import { SeriesEditor } from '../editor/selectionRows';
import { SideRows } from '../editor/sideRows';
import { missingJob, type QueryKind } from './queryKind';

export const check: QueryKind = {
  kind: 'check',
  label: 'Check',
  description: "New runs, such as a pull request's, against the job's history",
  Editor: (props) => (
    <SeriesEditor {...props}>
      <Row>
        <FoldFields {...props} />
        <MinSizeField {...props} />
      </Row>
      <SideRows {...props} name="new" byDefault={props.query.comparison.new.filters.length > 0 ? 'All' : '1'} />
    </SeriesEditor>
  ),
  layouts: ['brief', 'summary'],
  missing: missingJob,
  // Few dashboards check, so the others need not load it.
  run: async (panel, query) =>
    (await import(/* webpackChunkName: "check" */ './checkFrames')).checkFrames(panel, query),
};
