import { EventBusSrv, type TypedVariableModel } from '@grafana/data';
import {
  setAppEvents,
  setBackendSrv,
  setDataSourceSrv,
  setPluginImportUtils,
  setRunRequest,
  setTemplateSrv,
  type BackendSrv,
  type TemplateSrv,
} from '@grafana/runtime';
import { initializeLoggersRegistry } from '@grafana/runtime/unstable';
import { sceneGraph, type InterpolationFormatParameter, type SceneObject } from '@grafana/scenes';
import { backendFetch } from './backendFetch';
import { dataSourceSrv } from './dataSourceSrv';
import type { Plugin } from './loadPlugin';
import { runRequest } from './runRequest';

declare global {
  interface Window {
    /** Set by Scenes while a dashboard is open. */
    __grafanaSceneContext?: SceneObject;
  }
}

const templateSrv: TemplateSrv = {
  replace(text = '', scopedVars, format, interpolations) {
    const scene = scopedVars?.__sceneObject?.value.valueOf() ?? window.__grafanaSceneContext;
    return scene
      ? sceneGraph.interpolate(scene, text, scopedVars, format as InterpolationFormatParameter, interpolations)
      : text;
  },
  getVariables() {
    const variables = window.__grafanaSceneContext?.state.$variables?.state.variables ?? [];
    return variables.map(({ state: { name, type, label } }) => ({ name, type, label }) as TypedVariableModel);
  },
  containsTemplate: (text = '') => templateSrv.replace(text) !== text,
  updateTimeRange() {},
};

/** Fills in the services that `@grafana/runtime` expects from a running Grafana. */
export function startServices(plugin: Plugin): void {
  initializeLoggersRegistry();
  setAppEvents(new EventBusSrv());
  setBackendSrv({ fetch: backendFetch } as BackendSrv);
  setTemplateSrv(templateSrv);
  setDataSourceSrv(dataSourceSrv(plugin));
  setRunRequest(runRequest);
  setPluginImportUtils({
    getPanelPluginFromCache: () => undefined,
    importPanelPlugin: (id) => Promise.reject(new Error(`The preview has no ${id} panel.`)),
  });
}
