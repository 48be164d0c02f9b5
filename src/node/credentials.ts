import { messageOf } from '../model/problems';
import { describeReply, isDenial } from '../storage/failures';
import { StorageError, Transport } from '../storage/storage';

/** Gives the headers that authorise a GET of this URL. */
export type Authorize = (url: string) => Promise<Headers>;

/**
 * Sends requests with no credentials until one is denied, so that a public bucket costs no search for them,
 * and is readable even where the machine's own have expired.
 */
export function anonymousFirst(address: string, findCredentials: () => Promise<Authorize>): Transport {
  let credentials: Promise<Authorize> | undefined;
  let isPrivate = false;
  let denial = '';

  async function headersFor(url: string): Promise<Headers> {
    try {
      const authorize = await (credentials ??= findCredentials());
      return await authorize(url);
    } catch (error) {
      // A JSON parser's message quotes its input, which here is a key.
      const cause = messageOf(error)
        .replace(/Unexpected token.*/s, 'it is not valid JSON')
        .replace(/\.$/, '');
      throw new StorageError(
        'denied',
        `Access to ${address} was denied (${denial}), and no usable credentials were found: ${cause}.`
      );
    }
  }

  return async (url, { signal }) => {
    if (!isPrivate) {
      const response = await fetch(url, { signal });
      if (!isDenial(response.status)) {
        return response;
      }
      denial = describeReply(response.status, await response.text());
    }
    const response = await fetch(url, { signal, headers: await headersFor(url) });
    isPrivate ||= !isDenial(response.status);
    return response;
  };
}

/** The cloud SDKs are optional, since they outweigh the rest of an install and only private buckets need them. */
export function notInstalled(sdk: string) {
  return (error: NodeJS.ErrnoException): never => {
    throw error.code?.endsWith('MODULE_NOT_FOUND')
      ? new Error(`a private bucket needs ${sdk}. Run "npm install ${sdk}", with --global if perftrends is global`)
      : error;
  };
}

const READ_ONLY = 'https://www.googleapis.com/auth/devstorage.read_only';

/** Uses Application Default Credentials once they prove necessary. */
export function gcsTransport(address: string, { customEndpoint }: { customEndpoint: boolean }): Transport {
  return anonymousFirst(address, () => findGoogleCredentials(customEndpoint));
}

async function findGoogleCredentials(customEndpoint: boolean): Promise<Authorize> {
  const { Compute, GoogleAuth } = await import('google-auth-library').catch(notInstalled('google-auth-library'));
  // Reading needs no project. Naming one stops the library from asking gcloud and the metadata server for it.
  const auth = new GoogleAuth({ scopes: READ_ONLY, projectId: 'unused' });
  // A service account's key then signs its own tokens, with no call to Google.
  auth.useJWTAccessWithScope = true;
  if (customEndpoint) {
    // The machine's own identity is not for other servers. The variable stops the search for a metadata server,
    // but on Google's machines the library knows of one without a search.
    process.env.METADATA_SERVER_DETECTION = 'none';
    if ((await auth.getClient()) instanceof Compute) {
      throw new Error("this machine's own identity is not sent to a custom endpoint");
    }
  }
  return (url) => auth.getRequestHeaders(url);
}
