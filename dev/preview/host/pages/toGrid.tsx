import type { DataTransformerConfig, FieldConfigSource } from '@grafana/data';
import {
  SceneDataTransformer,
  SceneGridItem,
  SceneGridLayout,
  SceneGridRow,
  SceneQueryRunner,
  VizPanel,
  type SceneDataQuery,
} from '@grafana/scenes';
import type { Panel, RowPanel } from '@grafana/schema';
import { Button } from '@grafana/ui';
import React from 'react';
import { edit } from './editing';

const isRow = (panel: Panel | RowPanel): panel is RowPanel => panel.type === 'row';

/** In dashboard JSON an open row owns the panels that follow it, and a collapsed one holds its own. */
export function toGrid(panels: Array<Panel | RowPanel>): SceneGridLayout {
  const children: Array<SceneGridItem | SceneGridRow> = [];
  for (const panel of panels) {
    const previous = children.at(-1);
    if (isRow(panel)) {
      const { title, collapsed: isCollapsed, gridPos } = panel;
      children.push(new SceneGridRow({ title, isCollapsed, y: gridPos?.y, children: panel.panels.map(toGridItem) }));
    } else if (previous instanceof SceneGridRow) {
      previous.setState({ children: [...previous.state.children, toGridItem(panel)] });
    } else {
      children.push(toGridItem(panel));
    }
  }
  return new SceneGridLayout({ children });
}

export function toGridItem(panel: Panel): SceneGridItem {
  const { x, y, w: width, h: height } = panel.gridPos ?? {};
  const runner =
    panel.targets &&
    new SceneQueryRunner({
      datasource: panel.datasource ?? undefined,
      queries: panel.targets as SceneDataQuery[],
      maxDataPoints: panel.maxDataPoints,
      minInterval: panel.interval,
    });
  const body = new VizPanel({
    key: `panel-${panel.id}`,
    pluginId: panel.type,
    title: panel.title ?? '',
    description: panel.description,
    hoverHeader: !panel.title,
    displayMode: panel.transparent ? 'transparent' : 'default',
    options: panel.options ?? {},
    fieldConfig: { defaults: {}, overrides: [], ...panel.fieldConfig } as FieldConfigSource,
    $data:
      runner &&
      new SceneDataTransformer({
        $data: runner,
        transformations: (panel.transformations ?? []) as DataTransformerConfig[],
      }),
    headerActions: runner && (
      <Button size="sm" fill="text" variant="secondary" onClick={() => edit({ panel: body, runner })}>
        Edit
      </Button>
    ),
    // Scenes shows notices only where there is an inspector to open.
    extendPanelContext: (_, context) => Object.assign(context, { onOpenInspector() {} }),
  });
  return new SceneGridItem({ x, y, width, height, body });
}
