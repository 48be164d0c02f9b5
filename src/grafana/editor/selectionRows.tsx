import React, { type PropsWithChildren } from 'react';
import type { EditorProps } from '../kinds/queryKind';
import { ChoicesField, useChoices } from './choiceFields';
import { Row } from './fields';
import { FilterRows } from './filterRows';
import { JobField } from './queryFields';
import { RunOptions } from './runOptions';

interface Props extends EditorProps {
  /** Takes over from saving the metrics, for kinds that cannot do without one. */
  onMetrics?(metrics: string[]): void;
}

/** The editor of a kind that selects series and runs. `children` stand between the two. */
export function SeriesEditor({ children, ...props }: PropsWithChildren<Props>) {
  return (
    <>
      <SelectionRows {...props} />
      {children}
      <RunOptions {...props} />
    </>
  );
}

/** Which series a query is about. */
export function SelectionRows({ onMetrics, ...props }: Props) {
  const { consult, query, onChange } = props;
  // A mistyped metric shows only when its series are asked for.
  const ofSeries = useChoices({ consult, query, of: 'stats' });
  return (
    <>
      <Row>
        <JobField {...props} />
        <ChoicesField
          label="Metric"
          tooltip="perf-dash's Category/Name works too."
          placeholder={onMetrics ? 'Choose a metric' : 'All'}
          width={40}
          grow
          error={ofSeries.error}
          source={{ consult, query, of: 'metrics' }}
          value={query.metrics}
          onChange={onMetrics ?? ((metrics) => onChange({ metrics }))}
        />
        <ChoicesField
          label="Stats"
          source={{ consult, query, of: 'stats' }}
          value={query.stats}
          onChange={(stats) => onChange({ stats })}
        />
        <ChoicesField
          label="Node group"
          source={{ consult, query, of: 'nodeGroups' }}
          value={query.nodeGroups}
          onChange={(nodeGroups) => onChange({ nodeGroups })}
        />
      </Row>
      <FilterRows
        consult={consult}
        query={query}
        on="series"
        filters={query.filters}
        onChange={(filters) => onChange({ filters })}
      />
    </>
  );
}
