import { Collapse, Stack, Text } from '@grafana/ui';
import React, { useState, type ReactNode } from 'react';
import { formatFilter, isSet } from '../../model/filter';
import type { Query } from '../../model/query';
import type { EditorProps } from '../kinds/queryKind';
import { RunSelectionRows } from './runSelectionRows';

/** The collapsed "Options": which runs count, and whatever `children` add. Its heading tells what is set. */
export function RunOptions({ consult, query, onChange, children }: EditorProps & { children?: ReactNode }) {
  const [isOpen, setOpen] = useState(false);
  const label = (
    <span>
      Options{' '}
      <Text color="secondary" variant="bodySmall">
        {summary(query)}
      </Text>
    </span>
  );
  return (
    <Collapse label={label} isOpen={isOpen} onToggle={setOpen}>
      <Stack direction="column" gap={1}>
        <RunSelectionRows
          consult={consult}
          query={query}
          value={query.runs}
          onChange={(patch) => onChange({ runs: { ...query.runs, ...patch } })}
        >
          {children}
        </RunSelectionRows>
      </Stack>
    </Collapse>
  );
}

function summary({ kind, runs, runGrouping }: Query): string {
  return [
    runs.last ? `Newest ${runs.last} runs` : 'All runs in range',
    ...runs.filters.filter(isSet).map(formatFilter),
    runs.exclude.length > 0 && `${runs.exclude.length} excluded`,
    kind === 'trend' && runGrouping.by && `${runGrouping.center} by ${runGrouping.by}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
