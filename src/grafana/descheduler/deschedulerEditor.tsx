import { Alert, Checkbox, Text } from '@grafana/ui';
import React from 'react';
import { REPLAY_NOTE } from '../../descheduler/queries/remarks';
import { JUDGED_STAGES, NODE_STAGES } from '../../descheduler/stages';
import { PRESETS } from '../../descheduler/verdicts';
import type { DeschedulerOptions, WhatIf } from '../../model/deschedulerOptions';
import { FOLDS } from '../../model/series';
import { ChoicesField } from '../editor/choiceFields';
import { Row, RowAction, SelectField, TextField } from '../editor/fields';
import { JobField } from '../editor/queryFields';
import { RunOptions } from '../editor/runOptions';
import type { EditorProps } from '../kinds/queryKind';
import { NO_PROMETHEUS } from './delegatedPrometheus';

const STAGES = NODE_STAGES.map(({ id, title }) => ({ value: id, label: title }));

const VIEWS = [
  { value: 'series', label: 'Time series' },
  { value: 'table', label: 'Table of now' },
  { value: 'verdicts', label: 'Verdict counts' },
  { value: 'runs', label: 'Per run' },
  { value: 'comparison', label: 'Before and after' },
  { value: 'evictions', label: 'Evictions so far' },
] as const;

const FOLDINGS = [
  { value: 'node', label: 'Node' },
  { value: 'nodeGroup', label: 'Node group' },
  { value: 'all', label: 'All together' },
] as const;

const THRESHOLDS = PRESETS.map(({ name, low, high, fromMean }) => ({
  value: name,
  label: name,
  description: fromMean ? `Mean − ${low} and mean + ${high} points` : `${low} and ${high} points`,
}));

const CONSTANTS: Array<{ key: keyof WhatIf; label: string; today: string; tooltip: string }> = [
  { key: 'quantile', label: 'What-if quantile', today: 'p66', tooltip: 'What each deviation is filtered through.' },
  { key: 'window', label: 'What-if window', today: '5m', tooltip: 'How far back the quantile looks.' },
  {
    key: 'penalty',
    label: 'What-if penalty',
    today: '10%',
    tooltip: 'What each recent eviction takes off the priority.',
  },
  { key: 'cooldown', label: 'What-if cooldown', today: '10m', tooltip: 'How long an eviction counts as recent.' },
];

export function DeschedulerEditor(props: EditorProps) {
  const { consult, query, options, onChange } = props;
  const { stage, view, by, thresholds, lines, overRun, changedAt, whatIf } = query.descheduler;
  const change = (patch: Partial<DeschedulerOptions>) => onChange({ descheduler: { ...query.descheduler, ...patch } });
  // A stage that is not listed is a variable, which may stand for a judged one.
  const isJudged = !NODE_STAGES.some((known) => known.id === stage && !JUDGED_STAGES.includes(known));
  const showsStage = view !== 'comparison' && view !== 'evictions';
  return (
    <>
      {options.prometheusUid === '' && <Alert severity="info" title={NO_PROMETHEUS} bottomSpacing={0} />}
      <Row>
        {view !== 'evictions' && (
          <SelectField
            label="Stage"
            width={36}
            options={STAGES}
            value={stage}
            onChange={(chosen) => change({ stage: chosen })}
          />
        )}
        <SelectField
          label="View"
          width={20}
          options={VIEWS}
          value={view}
          onChange={(chosen) => change({ view: chosen })}
        />
        <SelectField
          label="By"
          width={18}
          options={FOLDINGS}
          value={by}
          onChange={(chosen) => change({ by: chosen })}
        />
        {by !== 'node' && view !== 'verdicts' && showsStage && (
          <SelectField
            label="Across nodes"
            options={FOLDS}
            value={query.across}
            onChange={(across) => onChange({ across })}
          />
        )}
        <ChoicesField
          label="Node group"
          tooltip="Picks the nodes to show. Means and verdicts still take every node into account."
          source={{ consult, query, of: 'nodeGroups' }}
          value={query.nodeGroups}
          onChange={(nodeGroups) => onChange({ nodeGroups })}
        />
      </Row>
      <Row>
        {view === 'runs' && (
          <>
            <JobField {...props} />
            <SelectField
              label="Over the run"
              options={FOLDS}
              value={overRun}
              onChange={(chosen) => change({ overRun: chosen })}
            />
          </>
        )}
        {view !== 'runs' && view !== 'evictions' && isJudged && (
          <SelectField
            label="Thresholds"
            width={24}
            options={THRESHOLDS}
            value={thresholds}
            onChange={(chosen) => change({ thresholds: chosen })}
          />
        )}
        {view === 'comparison' && (
          <TextField
            label="Changed at"
            tooltip="Such as 2026-06-01 14:30, in the dashboard's time zone, or now-2h."
            placeholder="The range's middle"
            value={changedAt}
            onChange={(text) => change({ changedAt: text })}
          />
        )}
        {view !== 'table' && view !== 'comparison' && (
          <TextField
            label="Legend"
            tooltip="Text with labels in it: {{node}} {{node_group}} {{metric}}."
            placeholder="Automatic"
            value={query.legend}
            onChange={(legend) => onChange({ legend })}
          />
        )}
        {view === 'series' && isJudged && (
          <RowAction>
            <Checkbox label="Threshold lines" value={lines} onChange={() => change({ lines: !lines })} />
          </RowAction>
        )}
      </Row>
      {showsStage && (
        <Row>
          {CONSTANTS.map(({ key, today, ...field }) => (
            <TextField
              key={key}
              {...field}
              width={18}
              placeholder={`Today: ${today}`}
              value={whatIf[key]}
              onChange={(text) => change({ whatIf: { ...whatIf, [key]: text } })}
            />
          ))}
        </Row>
      )}
      {showsStage && Object.values(whatIf).some(Boolean) && (
        <Text color="secondary" variant="bodySmall">
          {REPLAY_NOTE}
        </Text>
      )}
      {view === 'runs' && <RunOptions {...props} />}
    </>
  );
}
