/** The services that Grafana gives a plugin, for tests. Variables are interpolated by Grafana's own Scenes. */
import {
  setBackendSrv,
  setTemplateSrv,
  type BackendSrv,
  type BackendSrvRequest,
  type TemplateSrv,
} from '@grafana/runtime';
import { CustomVariable, EmbeddedScene, SceneCanvasText, sceneGraph, SceneVariableSet } from '@grafana/scenes';
import { defer } from 'rxjs';

type VariableState = Partial<CustomVariable['state']>;

export function provideVariables(given: Record<string, string | string[] | VariableState> = {}): void {
  const variables = Object.entries(given).map(([name, state]) => {
    const full = typeof state === 'string' || Array.isArray(state) ? { value: state, text: state } : state;
    return new CustomVariable({ name, isMulti: Array.isArray(full.value), ...full });
  });
  const scene = new EmbeddedScene({
    $variables: new SceneVariableSet({ variables }),
    body: new SceneCanvasText({ text: '' }),
  });
  setTemplateSrv({
    replace: (text, scopedVars, format) => sceneGraph.interpolate(scene, text, scopedVars, format as string),
    getVariables: () => variables.map(({ state }) => state),
  } as TemplateSrv);
}

/** A variable with "All" selected. */
export function allOf(values: string[], allValue?: string): VariableState {
  const options = values.map((value) => ({ value, label: value }));
  return { value: ['$__all'], text: ['All'], includeAll: true, options, allValue };
}

/** Makes `getBackendSrv().fetch` answer from `respond`, and fail on an HTTP error as Grafana's does. */
export function provideBackend(respond: (request: BackendSrvRequest) => Response | Promise<Response>): void {
  const send = async (config: BackendSrvRequest) => {
    const response = await respond(config);
    const { ok, status, statusText, headers } = response;
    const reply = { status, statusText, config, data: await response.arrayBuffer() };
    return ok ? { ...reply, headers } : Promise.reject(reply);
  };
  setBackendSrv({ fetch: (config) => defer(() => send(config)) } as BackendSrv);
}
