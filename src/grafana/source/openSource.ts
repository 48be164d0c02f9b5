import type { DataSourceInstanceSettings } from '@grafana/data';
import { fingerprint } from '../../model/fingerprint';
import { MIB } from '../../model/units';
import { perfDashResults } from '../../perfdash/perfDashResults';
import { indexResults } from '../../results/index/indexResults';
import { openResults } from '../../results/openResults';
import type { Results } from '../../results/results';
import type { Store } from '../../results/store';
import { gcsStorage } from '../../storage/gcsStorage';
import { s3Storage } from '../../storage/s3Storage';
import { joinPath } from '../../storage/storage';
import { webStorage } from '../../storage/webStorage';
import { isBucket, type Options } from '../options';
import { browserStore } from './browserStore';
import { proxyTransport } from './proxyTransport';

const browserCache = browserStore('perftrends', 256 * MIB);

/** Longer spares a large bucket more listings, and shows a new job later. */
const JOBS_LIFE_MS = 5 * 60_000;

type Instance = Pick<DataSourceInstanceSettings, 'uid' | 'name' | 'url'>;

/**
 * The configured results. Every request goes to `instance.url`, which is Grafana's proxy for this data source.
 * `afresh` uses nothing that the browser has kept.
 */
export async function openSource(instance: Instance, options: Options, afresh = false): Promise<Results> {
  const { name, url = '' } = instance;
  const tag = afresh ? undefined : tagOf(instance, options);
  const transport = proxyTransport(tag ?? fingerprint(Math.random()));
  const treeOptions = {
    store: tag ? within(tag, browserCache) : undefined,
    jobsLifeMs: JOBS_LIFE_MS,
    readers: options.readers,
  };
  const path = joinPath(...options.path.trim().split('/'));
  // A read route ends in `path`, which Grafana fills in, so that a browser cannot ask for what lies outside it.
  const bucket = (scheme: string, route: string) => ({
    listUrl: `${url}/${route}-list`,
    readUrl: `${url}/${route}-read`,
    path,
    address: `${scheme}://${joinPath(options.bucket, path)}`,
  });
  const web = () => webStorage({ url, address: options.address || name }, transport);
  switch (options.source) {
    case 'gcs': {
      const route = options.authenticationType === 'none' ? 'gcs-public' : 'gcs-private';
      return openResults(gcsStorage(bucket('gs', route), transport), treeOptions);
    }
    case 's3':
      return openResults(s3Storage(bucket('s3', 's3-public'), transport), treeOptions);
    case 'web':
      return openResults(web(), treeOptions);
    case 'index':
      return indexResults(web());
    case 'perfdash':
      return perfDashResults(url, transport);
  }
}

/** Stands for where the results are. A URL that was provisioned without its `address` could be anywhere. */
function tagOf({ uid }: Instance, { source, endpoint, bucket, path, address }: Options): string | undefined {
  const place = isBucket(source) ? `${source} ${endpoint} ${bucket} ${path}` : address;
  return place ? fingerprint([uid, place]) : undefined;
}

function within(tag: string, store: Store): Store {
  return { get: (key) => store.get(tag + key), set: (key, value, bytes) => store.set(tag + key, value, bytes) };
}
