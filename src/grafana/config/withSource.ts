import { isBucket, type Source } from '../options';
import type { Config } from './configProps';
import { withKey } from './serviceAccountKey';

/** Switches the source, and closes the ways that it does not use: Grafana keeps every route open for every source. */
export function withSource(config: Config, source: Source): Config {
  const switched = patched(config, { source });
  const keyed = source === 'gcs' ? switched : patched(withKey(switched, undefined), { authenticationType: undefined });
  return isBucket(source) ? withoutWebServer(keyed) : patched(keyed, { bucket: undefined });
}

/** The proxy sends a path that matches no route to the URL, and adds these credentials to a bucket's requests too. */
function withoutWebServer(config: Config): Config {
  const kept = Object.entries(config.jsonData).filter(([key]) => !/^(address|httpHeaderName|oauthPassThru)/.test(key));
  return { ...config, url: '', basicAuth: false, withCredentials: false, jsonData: Object.fromEntries(kept) };
}

/** Copies the URL to where the browser can see it. So can viewers, so the copy has no password and no query. */
export function withAddress(config: Config): Config {
  return patched(config, { address: config.url.replace(/\/\/[^/]*@/, '//').replace(/[?#].*/s, '') });
}

function patched(config: Config, patch: Config['jsonData']): Config {
  return { ...config, jsonData: { ...config.jsonData, ...patch } };
}
