import { Checkbox } from '@grafana/ui';
import React from 'react';
import { choicesSheet, listChoices, type ChoicesAnswer } from '../../answers/choices';
import type { Sheet } from '../../answers/kind';
import { trend } from '../../answers/trend';
import { formatFilterText, parseFilterText } from '../../model/filterText';
import { compareText, NODE_GROUP } from '../../model/labels';
import type { Choice, Query } from '../../model/query';
import type { Engine, QueryScope } from '../../series/engine';
import { ChoiceField } from '../editor/choiceFields';
import { JobField } from '../editor/queryFields';
import { Row, RowAction, SelectField } from '../editor/fields';
import { SelectionRows } from '../editor/selectionRows';
import { sheetFrames } from '../frames/sheetFrame';
import { isOfSeries, runsToSample } from '../suggestions';
import { loadFrames } from './descheduler';
import { missingJob, type EditorProps, type QueryKind } from './queryKind';

const LISTS: Array<{ value: Choice; label: string }> = [
  { value: 'jobs', label: 'Jobs' },
  { value: 'metrics', label: 'Metrics' },
  { value: 'nodeGroups', label: 'Node groups' },
  { value: 'stats', label: 'Stats' },
  { value: 'labels', label: 'Label names' },
  { value: 'labelValues', label: 'Label values' },
  { value: 'runKeys', label: 'Run keys' },
  { value: 'runValues', label: 'Run values' },
];

const WHOLE_SERIES = { value: '*', label: 'All, as filter text' };

const isLive = ({ choices: { of, live } }: Query) => of === 'nodeGroups' && live === true;

export const choices: QueryKind = {
  kind: 'choices',
  label: 'List',
  description: 'Jobs, metrics or labels, as for a variable',
  Editor: ChoicesEditor,
  missing: (query) => (query.choices.of === 'jobs' || isLive(query) ? undefined : missingJob(query)),
  runLive: (panel, query) =>
    isLive(query) ? loadFrames().then(({ nodeGroupFrames }) => nodeGroupFrames(panel)) : undefined,
  async run(panel, query) {
    const { engine, scope } = panel;
    const isWhole = query.choices.of === 'labelValues' && query.choices.key === WHOLE_SERIES.value;
    const list = isWhole ? listSeries : listChoices;
    let answer = await list(engine, query, scope);
    if (answer.choices.length === 0) {
      // An emptied variable would widen every panel to "all", and lose the user's choice.
      const recent = { ...query, runs: { ...query.runs, last: runsToSample(query.choices.of) } };
      answer = await list(engine, recent, { signal: scope.signal });
    }
    const rows = query.choices.descending ? answer.choices.toReversed() : answer.choices;
    return sheetFrames(
      'Choices',
      isWhole ? seriesSheet(rows) : choicesSheet(rows, 'text'),
      { panel, query },
      answer.warnings
    );
  },
};

/** Each series as filter text. The node group is left to a variable of its own. */
async function listSeries(engine: Engine, query: Query, scope: QueryScope): Promise<ChoicesAnswer> {
  const { series, warnings } = await trend(engine, query, scope);
  const texts = series.map(({ labels: { [NODE_GROUP]: _, ...labels } }) => formatFilterText(labels));
  return { choices: [...new Set(texts)].filter(Boolean).sort(compareText), warnings };
}

/**
 * Shows each series by its values alone. On Enter, Grafana takes the first option that has the typed words, so an option
 * that named its labels would take the place of a typed filter.
 */
function seriesSheet(rows: string[]): Sheet<string> {
  const valuesOf = (text: string) => [...new Set(parseFilterText(text).flatMap(({ values }) => values))].join(' · ');
  return {
    rows,
    columns: [
      { title: 'text', value: valuesOf },
      { title: 'value', value: (text) => text },
    ],
  };
}

function ChoicesEditor(props: EditorProps) {
  const { consult, query, onChange } = props;
  const { of, key } = query.choices;
  return (
    <>
      <Row>
        <SelectField
          label="List"
          width={24}
          options={LISTS}
          value={of}
          onChange={(chosen) => onChange({ choices: { of: chosen, key: '' } })}
        />
        {(of === 'labelValues' || of === 'runValues') && (
          <ChoiceField
            label={of === 'labelValues' ? 'Of label' : 'Of run key'}
            source={{ consult, query, of: of === 'labelValues' ? 'labels' : 'runKeys' }}
            also={of === 'labelValues' ? [WHOLE_SERIES] : []}
            value={key}
            onChange={(chosen) => onChange({ choices: { ...query.choices, key: chosen } })}
          />
        )}
        {of === 'nodeGroups' && (
          <RowAction>
            <Checkbox
              label="Of the live cluster"
              value={isLive(query)}
              onChange={() => onChange({ choices: { of, key, live: !isLive(query) } })}
            />
          </RowAction>
        )}
      </Row>
      {isOfSeries(of)
        ? !isLive(query) && <SelectionRows {...props} />
        : of !== 'jobs' && (
            <Row>
              <JobField {...props} />
            </Row>
          )}
    </>
  );
}
