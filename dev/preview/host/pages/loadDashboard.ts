import type { AnnotationQuery } from '@grafana/data';
import { locationService } from '@grafana/runtime';
import {
  dataLayers,
  EmbeddedScene,
  SceneControlsSpacer,
  SceneDataLayerSet,
  SceneRefreshPicker,
  SceneTimePicker,
  SceneTimeRange,
  SceneVariableSet,
  UrlSyncManager,
  VariableValueSelectors,
} from '@grafana/scenes';
import type { Dashboard } from '@grafana/schema';
import { PLUGIN_PATH } from '../../bootData';
import { boot } from '../boot';
import { annotationToggle } from './annotationToggle';
import { toGrid } from './toGrid';
import { toVariable } from './toVariable';

export interface LoadedDashboard {
  dashboard: Dashboard;
  scene: EmbeddedScene;
}

/** Runs a shipped dashboard from its JSON, with its variables and time range kept in the address. */
export async function loadDashboard(uid: string): Promise<LoadedDashboard> {
  const response = await fetch(`${PLUGIN_PATH}/dashboards/${uid.replace(/^perftrends-/, '')}.json`);
  if (!response.ok) {
    throw new Error(`The plugin has no dashboard "${uid}".`);
  }
  const dashboard: Dashboard = await response.json();
  const scene = toScene(dashboard);
  const urlSync = new UrlSyncManager();
  urlSync.initSync(scene);
  locationService.getLocationObservable().subscribe((location) => urlSync.handleNewLocation(location));
  return { dashboard, scene };
}

function toScene({ uid, time, refresh, templating, annotations, panels }: Dashboard): EmbeddedScene {
  const layers = (annotations?.list ?? []).map(
    (query) =>
      new dataLayers.AnnotationsDataLayer({
        name: query.name,
        query: query as AnnotationQuery,
        isEnabled: query.enable,
        isHidden: query.hide,
      })
  );
  return new EmbeddedScene({
    $timeRange: new SceneTimeRange((uid === 'perftrends-trends' ? boot.chartRange : undefined) ?? boot.range ?? time),
    $variables: new SceneVariableSet({ variables: (templating?.list ?? []).map(toVariable) }),
    $data: new SceneDataLayerSet({ layers }),
    controls: [
      new VariableValueSelectors({}),
      ...layers.filter(({ state }) => !state.isHidden).map(annotationToggle),
      new SceneControlsSpacer(),
      new SceneTimePicker({}),
      new SceneRefreshPicker({ refresh }),
    ],
    body: toGrid(panels ?? []),
  });
}
