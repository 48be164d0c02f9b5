import type { DataSourceInstanceSettings } from '@grafana/data';
import { perfDashResults } from '../../perfdash/perfDashResults';
import { indexResults } from '../../results/index/indexResults';
import { openResults } from '../../results/openResults';
import type { Results } from '../../results/results';
import type { Store } from '../../results/store';
import { gcsStorage } from '../../storage/gcsStorage';
import { s3Storage } from '../../storage/s3Storage';
import { joinPath } from '../../storage/storage';
import { webStorage } from '../../storage/webStorage';
import { MIB } from '../../model/units';
import type { Options } from '../options';
import { browserStore } from './browserStore';
import { proxyTransport } from './proxyTransport';

const browserCache = browserStore('perftrends', 256 * MIB);

type Instance = Pick<DataSourceInstanceSettings, 'uid' | 'name' | 'url'>;

/** The configured results. Every request goes to `instance.url`, which is Grafana's proxy for this data source. */
export async function openSource({ uid, name, url = '' }: Instance, options: Options): Promise<Results> {
  const store = within(`${uid} ${options.endpoint} `, browserCache);
  const path = joinPath(...options.path.trim().split('/'));
  const bucketPath = joinPath(options.bucket, path);
  const web = () => webStorage({ url, address: options.address || name }, proxyTransport);
  switch (options.source) {
    case 'gcs': {
      const route = `${url}/gcs-${options.authenticationType === 'none' ? 'public' : 'private'}`;
      const location = { listUrl: `${route}-list`, readUrl: `${route}-read`, path, address: `gs://${bucketPath}` };
      return openResults(gcsStorage(location, proxyTransport), { store });
    }
    case 's3': {
      const location = { bucketUrl: `${url}/s3-public`, path, address: `s3://${bucketPath}` };
      return openResults(s3Storage(location, proxyTransport), { store });
    }
    case 'web':
      return openResults(web(), { store });
    case 'index':
      return indexResults(web());
    case 'perfdash':
      return perfDashResults(url, proxyTransport);
  }
}

/** Two data sources may use one address for different servers. */
function within(prefix: string, store: Store): Store {
  return { get: (key) => store.get(prefix + key), set: (key, value, bytes) => store.set(prefix + key, value, bytes) };
}
