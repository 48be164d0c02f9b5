/** Small stand-ins for Grafana's panels, which are not published, built from the parts of them that are. */
import {
  displayNameOverrideProcessor,
  FieldType,
  identityOverrideProcessor,
  PanelPlugin,
  standardFieldConfigEditorRegistry,
  standardTransformers,
  standardTransformersRegistry,
  type DataTransformerInfo,
  type FieldConfigPropertyItem,
} from '@grafana/data';
import { registerRuntimePanelPlugin } from '@grafana/scenes';
import { FlameGraphPanel } from './FlameGraphPanel';
import { StatPanel } from './StatPanel';
import { TablePanel } from './TablePanel';
import { TextPanel } from './TextPanel';
import { TimeSeriesPanel } from './TimeSeriesPanel';
import { TrendPanel } from './TrendPanel';

const STANDARD_OPTIONS = 'unit min max decimals displayName noValue color thresholds mappings links filterable';
const GRAPH_OPTIONS = `drawStyle lineWidth lineStyle lineInterpolation fillOpacity fillBelowTo gradientMode showPoints
  pointSize spanNulls stacking thresholdsStyle hideFrom axisPlacement axisLabel axisSoftMin axisSoftMax axisWidth
  scaleDistribution`;
const TABLE_OPTIONS = 'width minWidth align cellOptions hideFrom.viz inspect filterable wrapText';

const NoEditor = () => null;

/** A field option has to be registered to take effect, though the preview offers no editor for it. */
function fieldOptions(names: string): FieldConfigPropertyItem[] {
  return names.split(/\s+/).map((id) => ({
    id,
    path: id,
    name: id,
    editor: NoEditor,
    override: NoEditor,
    process: id === 'displayName' ? displayNameOverrideProcessor : identityOverrideProcessor,
    shouldApply: (field) => id !== 'unit' || field.type !== FieldType.time,
  }));
}

function withOptions(plugin: PanelPlugin, names: string): PanelPlugin {
  return plugin.useFieldConfig({
    useCustomConfig: (builder) => fieldOptions(names).forEach((option) => builder.addCustomEditor(option)),
  });
}

export function registerPanels(): void {
  standardFieldConfigEditorRegistry.setInit(() => fieldOptions(STANDARD_OPTIONS));
  const transformers = new Map<string, DataTransformerInfo>(
    Object.values(standardTransformers).map((info) => [info.id, info])
  );
  standardTransformersRegistry.setInit(() =>
    [...transformers.values()].map((info) => ({
      id: info.id,
      name: info.name,
      transformation: async () => info,
      editor: NoEditor,
      imageDark: '',
      imageLight: '',
    }))
  );
  const panels = {
    timeseries: withOptions(new PanelPlugin(TimeSeriesPanel), GRAPH_OPTIONS).setDataSupport({ annotations: true }),
    trend: withOptions(new PanelPlugin(TrendPanel), GRAPH_OPTIONS),
    table: withOptions(new PanelPlugin(TablePanel), TABLE_OPTIONS),
    stat: new PanelPlugin(StatPanel).useFieldConfig(),
    flamegraph: new PanelPlugin(FlameGraphPanel),
    text: new PanelPlugin(TextPanel),
  };
  for (const [pluginId, plugin] of Object.entries(panels)) {
    registerRuntimePanelPlugin({ pluginId, plugin });
  }
}
