import { Box, Stack, Text } from '@grafana/ui';
import React, { useId } from 'react';
import type { Side } from '../../model/query';
import type { EditorProps } from '../kinds/queryKind';
import { ChoicesField } from './choiceFields';
import { NumberField, Row, TextField } from './fields';
import { RunSelectionRows } from './runSelectionRows';

const TITLES = { base: 'Base runs', new: 'New runs' };
const TIME_TOOLTIP = "In place of the dashboard's range: a date, or a time such as now-7d.";

interface Props extends EditorProps {
  name: 'base' | 'new';
  byDefault?: string;
}

/** One of the two groups of runs that a comparison sets side by side. */
export function SideRows({ name, byDefault, consult, query, onChange }: Props) {
  const titleId = useId();
  const side = query.comparison[name];
  const update = (patch: Partial<Side>) =>
    onChange({ comparison: { ...query.comparison, [name]: { ...side, ...patch } } });
  return (
    <Box
      role="group"
      aria-labelledby={titleId}
      padding={1}
      borderStyle="solid"
      borderColor="weak"
      borderRadius="default"
    >
      <Stack direction="column" gap={1}>
        <Text id={titleId} weight="medium">
          {TITLES[name]}
        </Text>
        <Row>
          <ChoicesField
            label="Other job"
            placeholder="The job above"
            width={42}
            source={{ consult, query, of: 'jobs' }}
            value={side.jobs}
            onChange={(jobs) => update({ jobs })}
          />
          <TextField
            label="From"
            tooltip={TIME_TOOLTIP}
            width={14}
            value={side.from ?? ''}
            onChange={(from) => update({ from: from || undefined })}
          />
          <TextField
            label="To"
            tooltip={TIME_TOOLTIP}
            width={14}
            value={side.to ?? ''}
            onChange={(to) => update({ to: to || undefined })}
          />
        </Row>
        <RunSelectionRows
          consult={consult}
          query={side.jobs.length > 0 ? { ...query, jobs: side.jobs } : query}
          value={side}
          byDefault={byDefault}
          onChange={update}
        >
          <NumberField
            label="Skip newest"
            tooltip="Leaves out so many runs first, as in “the ten runs before these ten”."
            placeholder="0"
            whole
            value={side.skip || undefined}
            onChange={(skip = 0) => update({ skip })}
          />
        </RunSelectionRows>
      </Stack>
    </Box>
  );
}
