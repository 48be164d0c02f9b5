import {
  AdHocFiltersVariable,
  CustomVariable,
  DataSourceVariable,
  QueryVariable,
  TextBoxVariable,
  type SceneVariable,
} from '@grafana/scenes';
import { VariableSort, type VariableModel } from '@grafana/schema';

export function toVariable(model: VariableModel): SceneVariable {
  const { type, name, label, description, hide, datasource = null, current, query = '' } = model;
  const common = { name, label, description, hide };
  const choice = {
    ...common,
    value: current?.value ?? '',
    text: current?.text ?? '',
    isMulti: model.multi,
    includeAll: model.includeAll,
    defaultToAll: model.includeAll,
    allValue: model.allValue,
  };
  switch (type) {
    case 'datasource':
      return new DataSourceVariable({ ...choice, pluginId: String(query) });
    case 'query':
      return new QueryVariable({
        ...choice,
        datasource,
        query: typeof query === 'string' ? query : { refId: name, ...query },
        regex: model.regex ?? '',
        refresh: model.refresh,
        // Grafana 13 converts a dashboard to its newer schema, and loses the later sorts on the way.
        sort: (model.sort ?? 0) <= VariableSort.numericalDesc ? model.sort : VariableSort.disabled,
      });
    case 'custom':
      return new CustomVariable({ ...choice, query: String(query) });
    case 'textbox':
      return new TextBoxVariable({ ...common, value: String(current?.value ?? query) });
    case 'adhoc':
      return new AdHocFiltersVariable({ ...common, datasource, layout: 'combobox', supportsMultiValueOperators: true });
    default:
      throw new Error(`The preview has no ${type} variables.`);
  }
}
