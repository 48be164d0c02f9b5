import * as emotion from '@emotion/css';
import * as data from '@grafana/data';
import * as runtime from '@grafana/runtime';
import * as ui from '@grafana/ui';
import lodash from 'lodash';
import * as react from 'react';
import * as reactDom from 'react-dom';
import * as jsxRuntime from 'react/jsx-runtime';
import * as rxjs from 'rxjs';
import { PLUGIN_PATH } from '../../bootData';

export type Plugin = data.DataSourcePlugin<data.DataSourceApi>;

declare const System: {
  addImportMap(map: { imports: Record<string, string> }): void;
  set(url: string, module: object): void;
  import(url: string): Promise<{ default: { plugin: Plugin } }>;
};

/** What Grafana lends to plugins. */
const SHARED = {
  '@emotion/css': emotion,
  '@grafana/data': data,
  '@grafana/runtime': runtime,
  '@grafana/ui': ui,
  lodash,
  react,
  'react-dom': reactDom,
  'react/jsx-runtime': jsxRuntime,
  rxjs,
};

/** Loads `dist/module.js` the way Grafana does, through SystemJS. */
export async function loadPlugin(): Promise<Plugin> {
  for (const [name, module] of Object.entries(SHARED)) {
    System.addImportMap({ imports: { [name]: `package:${name}` } });
    System.set(`package:${name}`, { ...module });
  }
  return (await System.import(`${PLUGIN_PATH}/module.js`)).default.plugin;
}
