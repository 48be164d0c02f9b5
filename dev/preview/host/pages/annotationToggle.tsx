import { ControlsLabel, SceneReactObject, type dataLayers } from '@grafana/scenes';
import { Stack } from '@grafana/ui';
import React from 'react';

export function annotationToggle(layer: dataLayers.AnnotationsDataLayer): SceneReactObject {
  const reactNode = (
    <Stack gap={0}>
      <ControlsLabel label={layer.state.name} htmlFor={`data-layer-${layer.state.key}`} />
      <layer.Component model={layer} />
    </Stack>
  );
  return new SceneReactObject({ reactNode });
}
