import type { DataSourceApi } from '@grafana/data';
import { getDataSourceSrv } from '@grafana/runtime';
import type { DataSourceRef } from '@grafana/schema';
import { useEffect, useState } from 'react';

export function useDataSource(ref: DataSourceRef | null | undefined): DataSourceApi | undefined {
  const [source, setSource] = useState<DataSourceApi>();
  useEffect(() => {
    getDataSourceSrv()
      .get(ref)
      .then(setSource, () => setSource(undefined));
  }, [ref]);
  return source;
}
