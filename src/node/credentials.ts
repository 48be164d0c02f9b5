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
