/** Changes to where the results are, and to the credentials that go with it. */
import * as z from 'zod';
import { UserError } from '../../model/problems';
import { validate } from '../../model/validate';
import { isBucket, type Source } from '../options';
import type { Config } from './setting';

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
  // Grafana saves a pasted space, and its proxy then fails.
  const url = config.url.trim();
  return patched({ ...config, url }, { address: url.replace(/\/\/[^/]*@/, '//').replace(/[?#].*/s, '') });
}

function patched(config: Config, patch: Config['jsonData']): Config {
  return { ...config, jsonData: { ...config.jsonData, ...patch } };
}

const keyFileSchema = z.object({ client_email: z.string(), private_key: z.string(), token_uri: z.string().optional() });
type KeyFile = z.output<typeof keyFileSchema>;

export function readKeyFile(text: string): KeyFile {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text.trim());
  } catch {
    // The parser's own message would quote the secret.
    throw new UserError('This is not JSON. Paste the whole key file, from { to }.');
  }
  return validate(keyFileSchema, parsed, 'The key file');
}

/** Replaces the stored key, or removes it. */
export function withKey(config: Config, key: KeyFile | undefined): Config {
  return {
    ...config,
    jsonData: { ...config.jsonData, clientEmail: key?.client_email, tokenUri: key?.token_uri },
    secureJsonData: { ...config.secureJsonData, privateKey: key?.private_key ?? '' },
    secureJsonFields: { ...config.secureJsonFields, privateKey: false },
  };
}
