/** Takes the place of `@grafana/plugin-compat/datasources`, through which Scenes finds data sources. */
import { getDataSourceSrv, type DataSourceSrv } from '@grafana/runtime';

export const getDataSourceInstance: DataSourceSrv['get'] = (...query) => getDataSourceSrv().get(...query);

export const getDataSourceInstanceList: DataSourceSrv['getList'] = (filters) => getDataSourceSrv().getList(filters);

export const getDefaultDataSourceInstanceListItem = () => getDataSourceSrv().getInstanceSettings();
