import { QueryVariable, sceneGraph, SceneQueryRunner, VizPanel, type SceneGridLayout } from '@grafana/scenes';
import { FieldColorModeId } from '@grafana/schema';
import { Box, Button, Stack, Text, useTheme2 } from '@grafana/ui';
import React from 'react';
import { PLUGIN_UID } from '../../bootData';
import { DashboardLinks } from './DashboardLinks';
import { edit, useEdited } from './editing';
import type { LoadedDashboard } from './loadDashboard';
import { PanelEditor } from './PanelEditor';
import { toGridItem } from './toGrid';
import { VariableEditor } from './VariableEditor';

export function DashboardPage({ dashboard, scene }: LoadedDashboard) {
  const edited = useEdited();
  const { colors } = useTheme2();
  const variables = sceneGraph.getVariables(scene).state.variables.filter((each) => each instanceof QueryVariable);
  return (
    <>
      <main style={{ flex: 1, overflow: 'auto', padding: 16 }}>
        <Box marginBottom={2} display="flex" alignItems="center" gap={1}>
          <Stack alignItems="center" wrap="wrap" grow={1}>
            <Text element="h1" variant="h3">
              {dashboard.title ?? ''}
            </Text>
            <DashboardLinks dashboard={dashboard} scene={scene} />
          </Stack>
          <Button variant="secondary" size="sm" onClick={() => edit({ variables })}>
            Variables
          </Button>
          <Button variant="secondary" size="sm" onClick={() => addPanel(scene.state.body as SceneGridLayout)}>
            New panel
          </Button>
        </Box>
        <div>
          <scene.Component model={scene} />
        </div>
      </main>
      {edited && (
        <section
          aria-label="Editor"
          tabIndex={-1}
          ref={takeFocus}
          style={{ height: '45vh', outline: 0, overflow: 'auto', padding: 16, background: colors.background.primary }}
        >
          <div style={{ float: 'right' }}>
            <Button variant="secondary" size="sm" onClick={() => edit(undefined)}>
              Close
            </Button>
          </div>
          {'panel' in edited ? (
            <PanelEditor key={edited.panel.state.key} {...edited} />
          ) : (
            <VariableEditor {...edited} />
          )}
        </section>
      )}
    </>
  );
}

const takeFocus = (pane: HTMLElement | null) => pane?.focus();

/** Puts an empty time series panel above the others, and opens it. */
function addPanel(grid: SceneGridLayout) {
  const item = toGridItem({
    id: Date.now(),
    type: 'timeseries',
    title: 'New panel',
    gridPos: { x: 0, y: -1, w: 24, h: 8 },
    datasource: { uid: PLUGIN_UID },
    targets: [{ refId: 'A' }],
    fieldConfig: { defaults: { color: { mode: FieldColorModeId.PaletteClassic } }, overrides: [] },
  });
  grid.setState({ children: [item, ...grid.state.children] });
  const [panel] = sceneGraph.findDescendents(item, VizPanel);
  const [runner] = sceneGraph.findDescendents(item, SceneQueryRunner);
  edit({ panel, runner });
}
