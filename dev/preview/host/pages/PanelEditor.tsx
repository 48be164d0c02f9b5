import { CoreApp } from '@grafana/data';
import { sceneGraph } from '@grafana/scenes';
import type { DataQuery } from '@grafana/schema';
import { RadioButtonGroup, Stack, Text } from '@grafana/ui';
import React, { useEffect } from 'react';
import type { EditedPanel } from './editing';
import { useDataSource } from './useDataSource';

const VISUALISATIONS = [
  { value: 'timeseries', label: 'Time series' },
  { value: 'table', label: 'Table' },
];

/** The data source's own query editor, once for each of the panel's queries. */
export function PanelEditor({ panel, runner }: EditedPanel) {
  const { title, pluginId } = panel.useState();
  const { queries, datasource, data } = runner.useState();
  const source = useDataSource(datasource);
  useEffect(() => {
    document.querySelector(`[data-viz-panel-key="${panel.state.key}"]`)?.scrollIntoView({ block: 'nearest' });
  }, [panel]);
  const QueryEditor = source?.components?.QueryEditor;
  const replace = (index: number, query: DataQuery) =>
    runner.setState({ queries: runner.state.queries.with(index, query) });
  return (
    <Stack direction="column" gap={2}>
      <Stack alignItems="center" gap={2} wrap="wrap">
        <Text variant="h5">{panel.interpolate(title, undefined, 'text')}</Text>
        <RadioButtonGroup
          size="sm"
          options={VISUALISATIONS}
          value={pluginId}
          onChange={(id) => panel.changePluginType(id)}
        />
      </Stack>
      {queries.map((query, index) => (
        <div key={query.refId} role="group" aria-label={`Query ${query.refId}`}>
          {QueryEditor ? (
            <QueryEditor
              app={CoreApp.PanelEditor}
              datasource={source}
              query={{ ...source.getDefaultQuery?.(CoreApp.PanelEditor), ...query }}
              data={data}
              range={sceneGraph.getTimeRange(panel).state.value}
              onChange={(changed) => replace(index, changed)}
              onRunQuery={() => runner.runQueries()}
            />
          ) : (
            <pre>{query.expr}</pre>
          )}
        </div>
      ))}
    </Stack>
  );
}
