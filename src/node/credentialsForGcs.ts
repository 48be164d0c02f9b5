import { Transport } from '../storage/storage';
import { anonymousFirst, Authorize } from './credentials';

const READ_ONLY = 'https://www.googleapis.com/auth/devstorage.read_only';

/** Uses Application Default Credentials once they prove necessary. */
export function gcsTransport(address: string, { customEndpoint }: { customEndpoint: boolean }): Transport {
  return anonymousFirst(address, () => findCredentials(customEndpoint));
}

async function findCredentials(customEndpoint: boolean): Promise<Authorize> {
  const { GoogleAuth } = await import('google-auth-library');
  // Reading needs no project. Naming one stops the library from asking gcloud and the metadata server for it.
  const auth = new GoogleAuth({ scopes: READ_ONLY, projectId: 'unused' });
  // A service account's key then signs its own tokens, with no call to Google.
  auth.useJWTAccessWithScope = true;
  if (customEndpoint) {
    // The machine's own identity is not for other servers. The library has no option for this.
    auth._checkIsGCE = async () => false;
  }
  return (url) => auth.getRequestHeaders(url);
}
