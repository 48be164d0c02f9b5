/** What the shipped dashboards are made of. Grafana's own types check every part. */
import {
  LegendDisplayMode,
  SortOrder,
  TableCellHeight,
  TooltipDisplayMode,
  BigValueColorMode,
  BigValueGraphMode,
  BigValueJustifyMode,
  BigValueTextMode,
  FieldColorModeId,
  type AnnotationQuery,
  type Dashboard,
  type DashboardLink,
  type FieldConfig,
  type FieldConfigSource,
  type GraphFieldConfig,
  type Panel,
  type RowPanel,
  type VariableModel,
  type VizLegendOptions,
} from '@grafana/schema';
import type { Options as StatOptions } from '@grafana/schema/dist/esm/raw/composable/stat/panelcfg/x/StatPanelCfg_types.gen';
import type { Options as TableOptions } from '@grafana/schema/dist/esm/raw/composable/table/panelcfg/x/TablePanelCfg_types.gen';
import type { Options as ChartOptions } from '@grafana/schema/dist/esm/raw/composable/timeseries/panelcfg/x/TimeSeriesPanelCfg_types.gen';
import { fingerprint } from '../../src/model/fingerprint';
import { SCHEMA_VERSION, type Choice, type QueryInput } from '../../src/model/query';
import { KEEP_ESCAPES } from '../../src/grafana/frames/keepEscapes';
import plugin from '../../src/plugin.json';

const datasource = { type: plugin.id, uid: '${datasource}' };
const target = (refId: string, query: QueryInput) => ({ refId, schemaVersion: SCHEMA_VERSION, ...query });

/** A panel before it has a place. `size` is in the grid's units, of which a line has 24. */
type Tile = Omit<Panel, 'id' | 'gridPos'> & { size: Size };
type Size = [width: number, height: number];
type Heading = Pick<Panel, 'title' | 'description'>;

function panel(type: string, heading: Heading, size: Size, queries: QueryInput[], options: object): Tile {
  const targets = queries.map((query, index) => target('ABCD'[index], query));
  return { type, ...heading, size, datasource, targets, options: { ...options } };
}

export function table(heading: Heading, size: Size, query: QueryInput, without: string[] = []): Tile {
  const options: Partial<TableOptions> = { cellHeight: TableCellHeight.Sm, showHeader: true };
  const excludeByName = Object.fromEntries(without.map((column) => [column, true]));
  return {
    ...panel('table', heading, size, [{ layout: 'brief', ...query }], options),
    ...(without.length > 0 && { transformations: [{ id: 'organize', options: { excludeByName } }] }),
  };
}

/** A number, with a line that says what it was counted among. */
export function tally(heading: Heading, width: number, query: QueryInput): Tile {
  const options: Partial<StatOptions> = {
    reduceOptions: { calcs: ['last'], values: false },
    colorMode: BigValueColorMode.Value,
    graphMode: BigValueGraphMode.None,
    textMode: BigValueTextMode.ValueAndName,
    justifyMode: BigValueJustifyMode.Center,
    wideLayout: false,
    text: { titleSize: 12, valueSize: 30 },
  };
  return panel('stat', heading, [width, 3], [{ ...query, layout: 'summary' }], options);
}

/** One line across the page. An empty panel can only say "No data", so this is where the reason is given. */
export function summaryLine(query: QueryInput): Tile {
  const options: Partial<TableOptions> = { cellHeight: TableCellHeight.Lg, showHeader: false };
  return panel('table', { title: '' }, [24, 2], [{ ...query, layout: 'summary' }], options);
}

export const flameGraph = (heading: Heading, size: Size, query: QueryInput) =>
  panel('flamegraph', heading, size, [query], {});

export interface ChartStyle {
  custom: GraphFieldConfig;
  defaults?: FieldConfig;
  overrides?: FieldConfigSource['overrides'];
  legend?: Partial<VizLegendOptions>;
  tooltip?: TooltipDisplayMode;
}

export function chart(heading: Heading, size: Size, queries: QueryInput[], style: ChartStyle): Tile {
  const { custom, defaults, overrides = [], legend, tooltip = TooltipDisplayMode.Multi } = style;
  const options: Partial<ChartOptions> = {
    legend: { showLegend: true, displayMode: LegendDisplayMode.List, placement: 'bottom', calcs: [], ...legend },
    tooltip: { mode: tooltip, sort: SortOrder.Descending },
  };
  return {
    ...panel('timeseries', heading, size, queries, options),
    fieldConfig: {
      defaults: { color: { mode: FieldColorModeId.PaletteClassic }, ...defaults, custom: { ...custom } },
      overrides,
    },
  };
}

interface Section {
  row: string;
  collapsed?: boolean;
  panels: Tile[];
}

/** Places panels from left to right, and line after line. */
function arranged(parts: Array<Tile | Section>): Array<Panel | RowPanel> {
  let [id, x, y, lineHeight] = [0, 0, 0, 0];
  function place(w: number, h: number) {
    if (x + w > 24) {
      [x, y, lineHeight] = [0, y + lineHeight, 0];
    }
    const gridPos = { x, y, w, h };
    [x, lineHeight] = [x + w, Math.max(lineHeight, h)];
    return { id: ++id, gridPos };
  }
  const placed = ({ size, ...rest }: Tile): Panel => ({ ...place(...size), ...rest });
  return parts.flatMap((part): Array<Panel | RowPanel> => {
    if (!('row' in part)) {
      return [placed(part)];
    }
    const { row: title, collapsed = false } = part;
    const row = { ...place(24, 1), type: 'row', title, collapsed } as const;
    const panels = part.panels.map(placed);
    return collapsed ? [{ ...row, panels }] : [{ ...row, panels: [] }, ...panels];
  });
}

const ALL = { text: ['All'], value: ['$__all'] };
/** With this `allValue`, "All" is no filter, and so takes in values that the list has not seen. */
export const WITH_ALL = { includeAll: true, allValue: '$__all', current: ALL };
export const SEVERAL = { ...WITH_ALL, multi: true };
export const startingOn = (value: string | string[]) => ({ current: { text: value, value } });

const ON_LOAD = 1;
export const WITH_THE_RANGE = { refresh: 2 };

type More = Partial<VariableModel>;

export function choice(name: string, label: string, of: Choice, among: QueryInput, more: More = {}): VariableModel {
  const query = target(name, { kind: 'choices', ...among, choices: { of, ...among.choices } });
  return { name, label, type: 'query', datasource, query, refresh: ON_LOAD, ...more };
}

export function textBox(name: string, label: string, description: string, value = ''): VariableModel {
  return { name, label, description, type: 'textbox', query: value, ...startingOn(value) };
}

export const JOBS = choice('job', 'Job', 'jobs', {}, SEVERAL);

export const AD_HOC: VariableModel = {
  name: 'filters',
  label: 'Filters',
  description: 'On any label, or on a run: run.result, run.version and the like.',
  type: 'adhoc',
  datasource,
};

export function marks(name: string, iconColor: string, enable: boolean, query: QueryInput): AnnotationQuery {
  return { name, datasource, enable, iconColor, target: target('Anno', query) };
}

/** `kept` are the variables that go along. Live metrics and results seldom share a time range. */
export function linkTo(title: string, kept: string[], keepTime = true): DashboardLink {
  const query = ['datasource', ...kept].map((name) => `\${${name}:queryparam}`).join('&');
  const url = `/d/perftrends-${title.toLowerCase()}?${query}${KEEP_ESCAPES}`;
  const plain = { includeVars: false, targetBlank: false, asDropdown: false, tags: [], tooltip: '' };
  return { title, type: 'link', icon: 'dashboard', url, keepTime, ...plain };
}

interface Page extends Pick<Dashboard, 'description' | 'links' | 'time' | 'refresh' | 'graphTooltip'> {
  variables: VariableModel[];
  annotations?: AnnotationQuery[];
  panels: Array<Tile | Section>;
}

export function dashboard(title: string, { variables, annotations, panels, ...rest }: Page): Dashboard {
  const source: VariableModel = {
    name: 'datasource',
    label: 'Source',
    type: 'datasource',
    query: plugin.id,
    refresh: ON_LOAD,
  };
  const content: Dashboard = {
    uid: `perftrends-${title.toLowerCase()}`,
    title: `Perf Trends: ${title}`,
    tags: ['perftrends'],
    schemaVersion: 41,
    editable: true,
    time: { from: 'now-30d', to: 'now' },
    timezone: 'browser',
    ...rest,
    templating: { list: [source, ...variables] },
    annotations: annotations && { list: annotations },
    panels: arranged(panels),
  };
  return { ...content, revision: revisionOf(content) };
}

/**
 * Grafana offers to update an imported dashboard whose revision differs from the plugin's, whether higher or lower.
 * It takes a missing one for 1, and its newer schema holds 16 bits.
 */
function revisionOf(content: Dashboard): number {
  return 2 + (parseInt(fingerprint(content).slice(0, 8), 16) % (2 ** 16 - 2));
}
