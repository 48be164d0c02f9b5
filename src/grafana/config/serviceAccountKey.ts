import * as z from 'zod';
import { UserError } from '../../model/problems';
import { validate } from '../../model/validate';
import type { Config } from './configProps';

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
