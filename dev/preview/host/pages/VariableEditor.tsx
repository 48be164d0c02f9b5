import type { CustomVariableSupport, DataSourceApi } from '@grafana/data';
import { sceneGraph, type QueryVariable } from '@grafana/scenes';
import type { DataQuery } from '@grafana/schema';
import { RadioButtonGroup, Stack, Text } from '@grafana/ui';
import React, { useState } from 'react';
import { useDataSource } from './useDataSource';

/** The data source's own variable editor, with the values that the chosen variable then offers. */
export function VariableEditor({ variables }: { variables: QueryVariable[] }) {
  const [index, setIndex] = useState(0);
  const names = variables.map(({ state }, value) => ({ label: state.name, value }));
  return (
    <Stack direction="column" gap={2}>
      <div>
        <RadioButtonGroup size="sm" options={names} value={index} onChange={setIndex} />
      </div>
      {variables[index] && <VariableQuery key={index} variable={variables[index]} />}
    </Stack>
  );
}

function VariableQuery({ variable }: { variable: QueryVariable }) {
  const { query, datasource, options } = variable.useState();
  const source = useDataSource(datasource);
  const Editor = (source?.variables as CustomVariableSupport<DataSourceApi> | undefined)?.editor;
  function change(changed: DataQuery) {
    variable.setState({ query: changed });
    variable.refreshOptions();
  }
  return (
    <>
      {source && Editor && (
        <Editor
          datasource={source}
          query={query as DataQuery}
          range={sceneGraph.getTimeRange(variable).state.value}
          onChange={change}
          onRunQuery={() => {}}
        />
      )}
      <Text color="secondary">Values: {options.map(({ label }) => label).join(', ')}</Text>
    </>
  );
}
