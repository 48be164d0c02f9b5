import type { DataSourceApi, DataSourceInstanceSettings, DataSourceRef, ScopedVars } from '@grafana/data';
import { DataSourceWithBackend, getTemplateSrv, type DataSourceSrv } from '@grafana/runtime';
import type { DataQuery } from '@grafana/schema';
import { PLUGIN_UID, type StoredDataSource } from '../../bootData';
import { boot } from '../boot';
import type { Plugin } from './loadPlugin';

class PrometheusStandIn extends DataSourceWithBackend {
  applyTemplateVariables(query: DataQuery & { expr?: string }, scopedVars: ScopedVars) {
    return { ...query, expr: getTemplateSrv().replace(query.expr, scopedVars) };
  }
}

/** As in Grafana, the browser is given the proxy's address in place of the stored one. */
export function instanceSettings(stored: StoredDataSource): DataSourceInstanceSettings {
  return {
    ...stored,
    url: `/api/datasources/proxy/uid/${stored.uid}`,
    access: 'proxy',
    readOnly: false,
    meta: { ...boot.plugin, id: stored.type },
  };
}

export function dataSourceSrv(plugin: Plugin): DataSourceSrv {
  const all = boot.dataSources.map(instanceSettings);
  const instances = new Map<string, DataSourceApi>();

  function getInstanceSettings(ref?: DataSourceRef | string | null, scopedVars?: ScopedVars) {
    const given = (typeof ref === 'string' ? ref : ref?.uid) ?? PLUGIN_UID;
    const wanted = getTemplateSrv().replace(given, scopedVars);
    return all.find(({ uid, name }) => wanted === uid || wanted === name);
  }

  function create(settings: DataSourceInstanceSettings): DataSourceApi {
    return settings.uid === PLUGIN_UID
      ? Object.assign(new plugin.DataSourceClass(settings), { components: plugin.components })
      : new PrometheusStandIn(settings);
  }

  return {
    getInstanceSettings,
    getList: ({ pluginId, type = pluginId } = {}) => all.filter((each) => !type || [type].flat().includes(each.type)),
    async get(ref, scopedVars) {
      const settings = getInstanceSettings(ref, scopedVars);
      if (!settings) {
        throw new Error(`The preview has no data source ${JSON.stringify(ref)}.`);
      }
      const instance = instances.get(settings.uid) ?? create(settings);
      instances.set(settings.uid, instance);
      return instance;
    },
    async reload() {},
    registerRuntimeDataSource() {},
  };
}
